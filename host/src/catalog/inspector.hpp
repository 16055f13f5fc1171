#pragma once

#include "catalog/type_store.hpp"
#include "db/blocking.hpp"

#include <howdah/source.hpp>
#include <howdah/text.hpp>

namespace howdah::host {

/// Answers the questions of one load.
class DatabaseInspector final : public Inspector {
public:
    DatabaseInspector(BlockingConnection& database, TypeStore& types) : database_(database), types_(types) {}

    Description describe(const std::string& sql, std::span<const Oid> parameterTypes) override;
    const Type* findType(const std::string& name) override;
    bool hasVolatileOverload(const std::string& function) override;

    /// PostgreSQL's objection to a literal of that type, if it has one.
    std::optional<std::string> objection(const Type& type, const std::string& literal);

private:
    BlockingConnection& database_;
    TypeStore& types_;
    TextMap<const Type*> typesByName_;
    TextMap<bool> volatileByName_;
};

}  // namespace howdah::host
