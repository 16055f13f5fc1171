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

/// Answers the questions of one load, about one database.
class DatabaseInspector final : public Inspector {
public:
    /// `database` is asked for the connection only when there is a question. `index` is the database's.
    DatabaseInspector(std::function<BlockingConnection&()> database, std::size_t index, TypeStore& types,
                      Descriptions& kept, const Descriptions* earlier)
        : database_(std::move(database)), index_(index), types_(types), kept_(kept), earlier_(earlier) {}

    Description describe(const std::string& sql, std::span<const Oid> parameterTypes) override;
    const Type* findType(const std::string& name) override;
    bool hasVolatileOverload(const std::string& function) override;

    /// PostgreSQL's objection to a literal of that type, if it has one.
    std::optional<std::string> objection(const Type& type, const std::string& literal);

private:
    std::function<BlockingConnection&()> database_;
    std::size_t index_;
    TypeStore& types_;
    Descriptions& kept_;
    const Descriptions* earlier_;
    TextMap<const Type*> typesByName_;
    TextMap<bool> volatileByName_;
};

}  // namespace howdah::host
