#include "call/context.hpp"

#include "call/plan.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <map>

namespace howdah::host {
namespace {

/// Names are in lower case, and a repeated field's values are joined. Credentials are left out.
std::string headersAsJson(const Request& request) {
    std::map<std::string, std::string> fields;
    for (const auto& field : request.headers) {
        auto name = lower(field.name);
        if (name == "authorization" || name == "proxy-authorization" || !isUtf8(field.value)) continue;
        std::string& value = fields[std::move(name)];
        value.append(value.empty() ? "" : ", ").append(field.value);
    }
    std::string document;
    json::Writer out(document);
    out.beginObject();
    for (const auto& [name, value] : fields) out.key(name).string(value);
    out.endObject();
    return document;
}

}  // namespace

void fillServerParameters(Call& call, const Request& request) {
    for (std::size_t i = 0; i < call.values.size(); ++i) {
        if (call.routine.parameters[i].origin == Parameter::Origin::headers) call.values[i] = headersAsJson(request);
    }
}

std::vector<std::string> settingsFor(const Call& call, const Request& request) {
    if (!call.routine.plan->policy().headersInContext) return {};
    return {"request.headers", headersAsJson(request)};
}

}  // namespace howdah::host
