#include "catalog/finishing.hpp"

#include "auth/verdict.hpp"
#include "values/to_literal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace howdah::host {
namespace {

using Origin = Parameter::Origin;

void finishResults(Draft& draft) {
    Routine& routine = draft.routine;
    if (draft.discardsResult) routine.keyed = false;
    if (routine.keyed && routine.raw.enabled) {
        throw Fault("@raw needs one result, but the file has several statements.",
                    "Remove @raw, or keep one statement.");
    }
    for (auto& step : routine.steps) {
        step.skipped = step.skipped || draft.discardsResult;
        Result& result = step.result;
        result.single = result.single && result.set;
        // A file's only column is its value, but a composite one is a row like any other.
        if (result.row == Result::Row::value && result.columns.front().type->kind == Type::Kind::composite) {
            result.row = Result::Row::object;
        }
        shapeColumns(result, draft.nested);
        for (auto& column : result.columns) {
            column.viaToJson = column.type->castsToJson && step.wrappable && !routine.raw.enabled;
        }
    }
}

void finishHeaders(Draft& draft) {
    auto& parameters = draft.routine.parameters;
    draft.policy.headersInContext = draft.headers == Draft::Headers::context;
    auto index = draft.headersParameter;
    const auto usual = std::ranges::find_if(parameters, [](const Parameter& each) {
        return (each.sqlName == "_headers" || each.name == "_headers") && each.optional;
    });
    if (!index && usual != parameters.end()) index = usual - parameters.begin();
    if (index && draft.headers == Draft::Headers::parameter) parameters[*index].origin = Origin::headers;
}

void finishClaims(Draft& draft) {
    static const TextMap<Origin> origins{{"_user_id", Origin::userId},
                                         {"_user_name", Origin::userName},
                                         {"_user_roles", Origin::userRoles},
                                         {"_user_claims", Origin::userClaims},
                                         {"_ip_address", Origin::address}};
    draft.policy.needsRoles = draft.policy.userInContext;
    for (auto& parameter : draft.routine.parameters) {
        auto origin = origins.find(lower(parameter.sqlName));
        if (origin == origins.end()) origin = origins.find(parameter.name);
        if (!draft.userParameters || origin == origins.end() || !parameter.fromRequest()) continue;
        parameter.origin = origin->second;
        draft.policy.needsRoles = draft.policy.needsRoles || parameter.origin == Origin::userRoles;
    }
}

void finishSignIn(Draft& draft, const Defaults& defaults) {
    Policy& policy = draft.policy;
    Routine& routine = draft.routine;
    routine.access.httpOnly = policy.login || policy.logout || policy.basic;
    policy.sensitive = policy.sensitive || policy.login || policy.logout || !policy.derivations.empty();
    if (policy.basic) routine.access.anonymous = false;
    if (!policy.login) return;

    if (!defaults.canSignTokens) throw Fault("@login has no key to sign with.", "Set [auth] jwt_secret.");
    if (policy.basic || policy.logout || routine.keyed || draft.discardsResult) {
        throw Fault("@login needs one result, and cannot go with @basic_auth, @logout or @void.",
                    "Remove one of them.");
    }
    if (!routine.access.roles.empty())
        throw Fault("@login is open to all, so the roles of @authorize would not count.",
                    "Remove @authorize, and have the routine decide.");
    routine.access = {.anonymous = true, .httpOnly = true, .signsIn = true};
    const Result& result = routine.steps.front().result;
    const bool unnamed =
        result.row == Result::Row::value && draft.signature && result.columns.front().sqlName == routine.name;
    checkVerdictColumns(unnamed ? std::span<const Column>() : result.columns);
    if (std::ranges::count(result.columns, "hash", &Column::sqlName) == 0) return;
    const auto password = std::ranges::find_if(
        routine.parameters, [](const Parameter& each) { return each.fromRequest() && mayBePassword(each); });
    if (password == routine.parameters.end()) {
        throw Fault("@login returns a hash, but has no password to compare with it.",
                    "Give a parameter a name with pass in it.");
    }
    policy.passwordParameter = password - routine.parameters.begin();
}

void finishParameters(Routine& routine, DatabaseInspector& database) {
    std::unordered_set<std::string_view> names;
    for (auto& parameter : routine.parameters) {
        if (!names.insert(parameter.name).second) {
            throw Fault(fmt::format("Two parameters have the API name \"{}\".", parameter.name),
                        fmt::format("Rename one, as in @param {} other.", parameter.sqlName));
        }
        if (!parameter.fallback || !*parameter.fallback) continue;
        std::optional<std::string> objection;
        try {
            parameter.fallback = literalFromText(*parameter.type, **parameter.fallback);
            objection = database.objection(*parameter.type, parameter.fallback->value_or(""));
        } catch (const BadValue& error) {
            objection = error.what();
        }
        if (objection) {
            throw Fault(fmt::format("The default of {} does not fit its type: {}.", parameter.sqlName, *objection),
                        "Correct the @param line.");
        }
    }
}

/// A function is found in the main database. In another, the types that are not built in have other oids.
void moveTypes(Draft& draft, Inspector& database) {
    constexpr Oid firstOwnOid = 16384;
    const auto move = [&](const Type*& type) {
        if (type->oid < firstOwnOid) return;
        const Type* there = database.findType(type->sqlName);
        if (there == nullptr ||
            !std::ranges::equal(type->fields, there->fields, {}, &Field::sqlName, &Field::sqlName)) {
            throw Fault(fmt::format("The type {} is not the same in the database of its @connection.", type->sqlName),
                        "Create it there as it is here.");
        }
        type = there;
    };
    for (auto& slot : draft.signature->slots) move(slot.type);
    for (auto& parameter : draft.routine.parameters) move(parameter.type);
    for (auto& column : draft.routine.steps.front().result.columns) move(column.type);
}

void finishPlacement(Draft& draft, Inspector& database) {
    Policy& policy = draft.policy;
    if (policy.replica && (!draft.routine.readOnly() || policy.database != 0)) {
        throw Fault("@replica is for read-only routines of the main database.",
                    "Declare it STABLE, and remove any @connection.");
    }
    if (policy.database != 0 && draft.signature) moveTypes(draft, database);
    if (policy.basic && policy.basic->command) policy.basic->command->database = policy.database;
}

Endpoint::Input inputOf(const Draft& draft) {
    const Endpoint& endpoint = draft.routine.endpoint;
    if (endpoint.bodyParameter) return Endpoint::Input::query;
    if (draft.statedInput) return *draft.statedInput;
    if (endpoint.verb == "DELETE") return Endpoint::Input::bodyOrQuery;
    return endpoint.verb == "GET" ? Endpoint::Input::query : Endpoint::Input::body;
}

}  // namespace

void shapeColumns(Result& result, bool nested) {
    if (result.row != Result::Row::object) return;
    TextMap<int> uses;
    for (std::size_t position = 1; auto& column : result.columns) {
        if (column.name.empty() && column.sqlName != "?column?") column.name = camelCase(column.sqlName);
        if (column.name.empty() || uses.contains(column.name)) column.name = fmt::format("column{}", position);
        while (uses.contains(column.name)) column.name += '_';
        uses[column.name] = 1;
        ++position;
    }
    if (nested) return;
    for (const auto& column : result.columns) {
        for (const auto& field : column.type->fields) uses[field.name] += field.name == column.name ? 0 : 1;
    }
    // A composite whose fields would repeat a key stays an object.
    for (auto& column : result.columns) {
        const auto& fields = column.type->fields;
        column.flattened =
            !fields.empty() && std::ranges::all_of(fields, [&](auto& field) { return uses[field.name] == 1; });
    }
}

void finish(Draft& draft, DatabaseInspector& database, const Defaults& defaults) {
    Routine& routine = draft.routine;
    draft.complete(routine, database);
    finishPlacement(draft, database);
    draft.discardsResult = draft.discardsResult || draft.policy.logout;
    finishResults(draft);
    finishClaims(draft);
    finishSignIn(draft, defaults);
    finishHeaders(draft);
    finishParameters(routine, database);
    routine.endpoint.exposed = draft.http && !draft.internal;
    routine.endpoint.input = inputOf(draft);
}

}  // namespace howdah::host
