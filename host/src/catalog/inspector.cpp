#include "catalog/inspector.hpp"

#include <fmt/format.h>

#include <array>

namespace howdah::host {
namespace {

bool failed(const PgResult& result) {
    return PQresultStatus(result.get()) == PGRES_FATAL_ERROR;
}

}  // namespace

Descriptions::Shape shapeOf(const PGresult* description) {
    Descriptions::Shape shape;
    for (int i = 0; i < PQnparams(description); ++i) shape.types.push_back(PQparamtype(description, i));
    for (int i = 0; i < PQnfields(description); ++i) {
        shape.types.push_back(PQftype(description, i));
        shape.columnNames.emplace_back(PQfname(description, i));
    }
    return shape;
}

Description DatabaseInspector::describe(const std::string& sql, std::span<const Oid> parameterTypes) {
    // Even to describe a statement, PostgreSQL may run a domain's checks, which are somebody's code.
    if (database_().catalogOnly()) {
        return {Description::Refusal{"42501", "the supervisor's own user does not read SQL",
                                     "Give [database] url a user."}};
    }
    const auto key = fmt::format("{} {} {}", index_, fmt::join(parameterTypes, ","), sql);
    const auto result = database_().describe(sql, parameterTypes);
    if (failed(result)) {
        ServerMessage error(result.get());
        const bool locked = error.sqlState == "55P03";
        kept_.provisional = kept_.provisional || locked;
        if (locked) error.hint = "Another session has locked one of its tables. It is tried again until that ends.";
        if (!locked || earlier_ == nullptr || !earlier_->shapes.contains(key)) {
            return {Description::Refusal{error.sqlState, error.text, error.hint, error.position}};
        }
    }
    const auto& shape = kept_.shapes[key] = failed(result) ? earlier_->shapes.at(key) : shapeOf(result.get());
    types_.load(database_(), shape.types);

    Description description;
    const auto parameters = shape.types.size() - shape.columnNames.size();
    for (std::size_t i = 0; i < shape.types.size(); ++i) {
        const Type* type = types_.get(shape.types[i]);
        if (i < parameters) description.parameters.push_back(type);
        if (i >= parameters)
            description.columns.push_back({.sqlName = shape.columnNames[i - parameters], .type = type});
    }
    return description;
}

const Type* DatabaseInspector::findType(const std::string& name) {
    const auto [known, isNew] = typesByName_.try_emplace(name, nullptr);
    if (!isNew) return known->second;
    const auto result = database_().attempt("select $1::pg_catalog.regtype::pg_catalog.oid", {}, {name});
    const Oid oid = failed(result) ? 0 : parseOid(cell(result.get(), 0, 0));
    if (oid == 0) return nullptr;
    types_.load(database_(), {oid});
    return known->second = types_.get(oid);
}

bool DatabaseInspector::hasVolatileOverload(const std::string& function) {
    const auto [known, isNew] = volatileByName_.try_emplace(function, true);
    if (isNew) {
        const auto rows = database_().query("select from pg_proc where proname = $1 and provolatile = 'v'", {function});
        known->second = PQntuples(rows.get()) > 0;
    }
    return known->second;
}

std::optional<std::string> DatabaseInspector::objection(const Type& type, const std::string& literal) {
    // A domain's checks are somebody's code, which loading a catalog must not run.
    if (type.kind == Type::Kind::array || type.kind == Type::Kind::composite || database_().catalogOnly())
        return std::nullopt;
    const auto result = database_().attempt("select $1", std::array{type.baseOid}, {literal});
    return failed(result) ? std::optional(ServerMessage(result.get()).text) : std::nullopt;
}

}  // namespace howdah::host
