#include "plan/layout_guard.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>

#include <map>

namespace howdah::host {

std::optional<Statement> layoutGuard(const Routine& routine, std::vector<const Type*> argumentTypes) {
    auto pending = std::move(argumentTypes);
    for (const auto& parameter : routine.parameters) pending.push_back(parameter.type);
    for (const auto& step : routine.steps) {
        for (const auto& column : step.result.columns) pending.push_back(column.type);
    }
    std::map<Oid, const Type*> composites;
    while (!pending.empty()) {
        const Type* type = pending.back();
        pending.pop_back();
        if (type->element != nullptr) pending.push_back(type->element);
        if (type->relation == 0 || !composites.emplace(type->relation, type).second) continue;
        for (const auto& field : type->fields) pending.push_back(field.type);
    }
    if (composites.empty()) return std::nullopt;

    std::vector<Oid> relations;
    std::string layout;
    for (const auto& [relation, type] : composites) {
        relations.push_back(relation);
        for (const auto& field : type->fields) layout += fmt::format("{} {} ", field.sqlName, field.type->oid);
    }
    return Statement(fmt::format(R"(
        select 1 operator(pg_catalog./) (coalesce(
                   pg_catalog.string_agg(pg_catalog.format('%s %s ', attname, atttypid), '' order by attrelid, attnum), '')
               operator(pg_catalog.=) pg_catalog.convert_from(pg_catalog.decode('{}', 'base64'), 'UTF8'))::int
        from pg_catalog.pg_attribute
        where attrelid operator(pg_catalog.=) any ('{{{}}}') and attnum operator(pg_catalog.>) 0 and not attisdropped)",
                                 toBase64(layout), fmt::join(relations, ",")));
}

}  // namespace howdah::host
