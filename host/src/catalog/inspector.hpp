#pragma once

#include "catalog/type_store.hpp"
#include "db/blocking.hpp"

#include <howdah/source.hpp>
#include <howdah/text.hpp>

namespace howdah::host {

/// What PostgreSQL said of each statement, kept in case its tables are locked at the next load.
struct Descriptions {
    struct Shape {
        /// The parameters', then the columns'.
        std::vector<Oid> types;
        std::vector<std::string> columnNames;
    };

    TextMap<Shape> shapes;
    /// Some could not be asked about, so the catalog should be loaded again soon.
    bool provisional = false;
};

Descriptions::Shape shapeOf(const PGresult* description);

/// Answers the questions of one load.
class DatabaseInspector final : public Inspector {
public:
    DatabaseInspector(BlockingConnection& database, TypeStore& types, Descriptions& kept, const Descriptions* earlier)
        : database_(database), types_(types), kept_(kept), earlier_(earlier) {}

    Description describe(const std::string& sql, std::span<const Oid> parameterTypes) override;
    const Type* findType(const std::string& name) override;
    bool hasVolatileOverload(const std::string& function) override;

    /// PostgreSQL's objection to a literal of that type, if it has one.
    std::optional<std::string> objection(const Type& type, const std::string& literal);

private:
    BlockingConnection& database_;
    TypeStore& types_;
    Descriptions& kept_;
    const Descriptions* earlier_;
    TextMap<const Type*> typesByName_;
    TextMap<bool> volatileByName_;
};

}  // namespace howdah::host
