#include "fuzz.hpp"
#include "values/literal_reader.hpp"
#include "values/to_json.hpp"
#include "values/to_literal.hpp"

#include <howdah/text.hpp>

namespace howdah::host {

HOWDAH_FUZZ {
    for (const auto& parameter : sampleRoutine().parameters) {
        try {
            toJson(*parameter.type, input);
        } catch (const ShapeChanged&) {
            continue;
        }
    }

    if (!isUtf8(input)) return;
    const auto pieces = split(input, "|");
    const std::vector<Literal> items(pieces.begin(), pieces.end());
    const Type& text = *sampleRoutine().parameters.front().type;
    const auto list = toJson({.kind = Type::Kind::array, .element = &text}, arrayLiteral(items));
    require(isJson(list), "an array is written as JSON");
    std::vector<Literal> back;
    for (const auto& element : json::Value(list).elements()) back.emplace_back(element.string());
    require(back == items, "an array's elements come back as they were");
}

}  // namespace howdah::host
