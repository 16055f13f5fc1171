#include "call/binder.hpp"
#include "fuzz.hpp"
#include "rest/arguments.hpp"

#include <howdah/text.hpp>

namespace howdah::host {

HOWDAH_FUZZ {
    const Request request{.query = input, .body = std::string(input)};
    for (const auto place : {Endpoint::Input::query, Endpoint::Input::body}) {
        std::string output;
        Call call(sampleRoutine(), output);
        Failure failure = rest::readNamedArguments(request, {.input = place}, call.arguments);
        if (!failure) failure = bindArguments(call);
        if (failure) {
            require(failure->status == 400 && isJson(problemDocument(*failure)), "a refusal is a 400 in JSON");
            continue;
        }
        for (const auto& value : call.values) {
            const auto literal = value.value_or(Literal()).value_or("");
            require(isUtf8(literal) && literal.find('\0') == std::string::npos, "PostgreSQL gets all of a value");
        }
    }
}

}  // namespace howdah::host
