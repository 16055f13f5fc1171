#include "call/context.hpp"

#include "auth/credentials.hpp"
#include "plan/plan.hpp"
#include "values/to_literal.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <map>

namespace howdah::host {
namespace {

using Origin = Parameter::Origin;

/// Names are in lower case, and a repeated field's values are joined. Credentials are left out.
std::string headersAsJson(const Request& request) {
    std::map<std::string, std::string> fields;
    for (const auto& field : request.headers) {
        auto name = lower(field.name);
        const auto text = name == "cookie" ? otherCookies(field.value) : std::string(field.value);
        if (name == "authorization" || name == "proxy-authorization" || (name == "cookie" && text.empty()) ||
            !isUtf8(text))
            continue;
        std::string& value = fields[std::move(name)];
        value.append(value.empty() ? "" : ", ").append(text);
    }
    std::string document;
    json::Writer out(document);
    out.beginObject();
    for (const auto& [name, value] : fields) out.key(name).string(value);
    out.endObject();
    return document;
}

Literal rolesOf(const Caller& caller, bool asJson) {
    if (!caller.signedIn()) return std::nullopt;
    if (!asJson) return arrayLiteral(std::vector<Literal>(caller.roles.begin(), caller.roles.end()));
    std::string list;
    json::Writer(list).strings(caller.roles);
    return list;
}

Literal valueFor(const Parameter& parameter, const Caller& caller, const Visit& visit) {
    switch (parameter.origin) {
    case Origin::headers:
        return headersAsJson(visit.request);
    case Origin::userId:
        return caller.id;
    case Origin::userName:
        return caller.name;
    case Origin::userRoles:
        return rolesOf(caller, parameter.type->kind == Type::Kind::json);
    case Origin::userClaims:
        return caller.claims;
    case Origin::address:
        return visit.address;
    default:
        return std::nullopt;
    }
}

}  // namespace

void fillServerParameters(Call& call, const Caller& caller, const Visit& visit) {
    for (std::size_t i = 0; i < call.values.size(); ++i) {
        const Parameter& parameter = call.routine.parameters[i];
        if (parameter.fromRequest()) continue;
        auto value = valueFor(parameter, caller, visit);
        if (value || !parameter.optional) {
            call.values[i].emplace(std::move(value));
        } else {
            call.values[i] = parameter.fallback;
        }
    }
}

std::vector<std::string> settingsFor(const Call& call, const Caller& caller, const Visit& visit) {
    const Policy& policy = call.routine.plan->policy();
    std::vector<std::string> settings = call.settings;
    const auto add = [&](const char* name, const Literal& value) {
        if (value) settings.insert(settings.end(), {name, *value});
    };
    if (policy.headersInContext) add("request.headers", headersAsJson(visit.request));
    if (policy.userInContext) {
        add("request.user_id", caller.id);
        add("request.user_name", caller.name);
        add("request.user_roles", rolesOf(caller, false));
        add("request.ip_address", visit.address);
    }
    // Row security policies that were written for a role from a token expect the claims here.
    if (policy.userInContext || !caller.databaseRole.empty()) add("request.jwt.claims", caller.claims);
    return settings;
}

}  // namespace howdah::host
