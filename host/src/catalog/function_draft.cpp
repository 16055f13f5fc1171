#include "catalog/function_draft.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::host {
namespace {

using Kind = Type::Kind;
using Row = Result::Row;

void addParameters(const Signature::Slot& slot, std::size_t position, std::vector<Parameter>& parameters) {
    const auto sqlName = slot.name.empty() ? fmt::format("${}", position) : slot.name;
    if (!slot.flattened) {
        parameters.push_back({sqlName, camelCase(sqlName), slot.type, {}, slot.hasDefault});
        return;
    }
    for (const auto& field : slot.type->fields) {
        const auto fieldName = sqlName + "_" + field.sqlName;
        parameters.push_back({fieldName, camelCase(fieldName), field.type, {}, true});
    }
}

void addSlots(const PgFunction& function, const TypeStore& types, Draft& draft) {
    const auto inputs =
        static_cast<std::size_t>(std::ranges::count_if(function.arguments, &PgFunction::Argument::isInput));
    auto& parameters = draft.routine.parameters;
    std::size_t position = 0;
    for (const auto& argument : function.arguments) {
        if (!argument.isInput() && !function.isProcedure()) continue;
        Signature::Slot slot{.name = argument.name, .type = types.get(argument.type), .first = parameters.size()};
        if (argument.isInput()) {
            slot.flattened = slot.type->kind == Kind::composite && !slot.type->fields.empty();
            slot.variadic = argument.mode == 'v';
            slot.hasDefault = ++position + function.defaultCount > inputs;
            slot.defaultSql = argument.defaultSql;
            addParameters(slot, position, parameters);
            slot.count = parameters.size() - slot.first;
        }
        draft.signature->positional = draft.signature->positional || slot.variadic || slot.name.empty();
        draft.signature->slots.push_back(std::move(slot));
    }
}

/// Describes the result, and gives the words that start a statement which returns it.
std::string_view describeResult(const PgFunction& function, const TypeStore& types, Draft& draft) {
    Result& result = draft.routine.steps.front().result;
    result.set = function.returnsSet;
    bool isTable = false;
    for (const auto& argument : function.arguments) {
        if (!argument.isOutput()) continue;
        const auto name = argument.name.empty() ? fmt::format("column{}", result.columns.size() + 1) : argument.name;
        result.columns.push_back({.sqlName = name, .type = types.get(argument.type)});
        isTable = argument.mode == 't';
    }
    if (function.isProcedure() || result.columns.size() > 1) {
        result.row = result.columns.empty() ? Row::none : Row::object;
        return function.isProcedure() ? "call" : "select * from";
    }

    const Type& type = *types.get(function.resultType);
    if (type.kind == Kind::composite && result.columns.empty()) {
        for (const auto& field : type.fields) result.columns.push_back({field.sqlName, field.name, field.type});
        result.row = Row::object;
        draft.nested = true;
        return "select * from";
    }
    if (type.kind == Kind::nothing) return "select";
    if (result.columns.empty()) result.columns.push_back({.sqlName = function.name, .type = &type});
    result.row = isTable || type.kind == Kind::composite ? Row::object : Row::value;
    // In FROM, PostgreSQL can inline a SQL function's query, but it would spread a row over several columns.
    return result.set && type.kind != Kind::composite && type.kind != Kind::record ? "select * from" : "select";
}

std::optional<Fault> whyUnservable(const PgFunction& function, const TypeStore& types) {
    if (!function.untrustedOwner.empty()) {
        return Fault(
            fmt::format("Its owner, {}, is not trusted, so its comment does not count.", function.untrustedOwner),
            "Give it a trusted owner, or add the role to [database] trusted_owners.");
    }
    const auto* wrap = "Annotate a SQL or PL/pgSQL function that wraps it.";
    if (function.native || (function.kind != 'f' && !function.isProcedure())) {
        return Fault("Aggregates, window functions and functions written in C cannot be served.", wrap);
    }
    std::vector<const Type*> used{types.get(function.resultType)};
    for (const auto& argument : function.arguments) {
        const Type* type = types.get(argument.type);
        const bool anonymous =
            type->kind == Kind::record || (type->element != nullptr && type->element->kind == Kind::record);
        if (anonymous && argument.isInput()) return Fault("No value can be sent for a record parameter.", wrap);
        used.push_back(type);
    }
    const auto pseudo = std::ranges::find(used, Kind::unusable, &Type::kind);
    if (pseudo != used.end()) return Fault(fmt::format("It uses the pseudo-type {}.", (*pseudo)->sqlName), wrap);
    return std::nullopt;
}

bool saysGet(const std::string& name) {
    return ("_" + lower(name) + "_").find("_get_") != std::string::npos && !equalsIgnoringCase(name, "get");
}

}  // namespace

Draft draftOf(const PgFunction& function, const TypeStore& types) {
    const bool mayWrite = function.volatility == 'v' || function.isProcedure();
    Draft draft;
    draft.comment = commentLines(function.comment);
    draft.unservable = whyUnservable(function, types);
    draft.policy.poolMayExecute = function.poolMayExecute;
    draft.tags = {function.isProcedure() ? "procedure" : "function",
                  mayWrite ? "volatile" : (function.volatility == 's' ? "stable" : "immutable")};

    Routine& routine = draft.routine;
    routine.place = function.place;
    routine.schema = function.schema;
    routine.name = function.name;
    routine.oid = function.oid;
    routine.grants = function.grants;
    routine.steps.push_back({.wrappable = !function.isProcedure()});
    if (!mayWrite) routine.transaction = Transaction::readOnly;
    if (function.isProcedure()) routine.transaction = Transaction::own;
    const bool get = !mayWrite || saysGet(function.name);
    draft.complete = [get](Routine& annotated, Inspector&) {
        if (annotated.endpoint.verb.empty()) annotated.endpoint.verb = get ? "GET" : "POST";
    };

    draft.signature = Signature{
        .opening = fmt::format("{} {}.{}", describeResult(function, types, draft), enquote(function.schema, '"'),
                               enquote(function.name, '"')),
        .strict = function.strict,
    };
    addSlots(function, types, draft);
    return draft;
}

}  // namespace howdah::host
