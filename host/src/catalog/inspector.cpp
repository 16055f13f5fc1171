#include "catalog/inspector.hpp"

#include <array>

namespace howdah::host {
namespace {

bool failed(const PgResult& result) {
    return PQresultStatus(result.get()) == PGRES_FATAL_ERROR;
}

}  // namespace

Description DatabaseInspector::describe(const std::string& sql, std::span<const Oid> parameterTypes) {
    const auto result = database_.describe(sql, parameterTypes);
    if (failed(result)) {
        const ServerMessage error(result.get());
        return {Description::Refusal{error.sqlState, error.text, error.hint, error.position}};
    }
    const int parameters = PQnparams(result.get());
    const int columns = PQnfields(result.get());
    std::vector<Oid> oids;
    oids.reserve(parameters + columns);
    for (int i = 0; i < parameters; ++i) oids.push_back(PQparamtype(result.get(), i));
    for (int i = 0; i < columns; ++i) oids.push_back(PQftype(result.get(), i));
    types_.load(database_, oids);

    Description description;
    for (int i = 0; i < parameters; ++i) description.parameters.push_back(types_.get(oids[i]));
    for (int i = 0; i < columns; ++i) {
        description.columns.push_back({.sqlName = PQfname(result.get(), i), .type = types_.get(oids[parameters + i])});
    }
    return description;
}

const Type* DatabaseInspector::findType(const std::string& name) {
    const auto [known, isNew] = typesByName_.try_emplace(name, nullptr);
    if (!isNew) return known->second;
    const auto result = database_.attempt("select $1::pg_catalog.regtype::pg_catalog.oid", {}, {name});
    const Oid oid = failed(result) ? 0 : parseOid(cell(result.get(), 0, 0));
    if (oid == 0) return nullptr;
    types_.load(database_, {oid});
    return known->second = types_.get(oid);
}

bool DatabaseInspector::hasVolatileOverload(const std::string& function) {
    const auto [known, isNew] = volatileByName_.try_emplace(function, true);
    if (isNew) {
        const auto rows = database_.query("select from pg_proc where proname = $1 and provolatile = 'v'", {function});
        known->second = PQntuples(rows.get()) > 0;
    }
    return known->second;
}

std::optional<std::string> DatabaseInspector::objection(const Type& type, const std::string& literal) {
    // A domain's checks are someone's code, which loading a catalog must not run.
    if (type.kind == Type::Kind::array || type.kind == Type::Kind::composite) return std::nullopt;
    const auto result = database_.attempt("select $1", std::array{type.baseOid}, {literal});
    return failed(result) ? std::optional(ServerMessage(result.get()).text) : std::nullopt;
}

}  // namespace howdah::host
