#pragma once

#include "catalog/type_store.hpp"
#include "comments/draft.hpp"

#include <string>
#include <vector>

namespace howdah::host {

/// A row of pg_proc, with its one-letter codes.
struct PgFunction {
    struct Argument {
        std::string name;
        Oid type;
        char mode;
        std::string defaultSql;

        bool isInput() const { return mode == 'i' || mode == 'b' || mode == 'v'; }
        bool isOutput() const { return mode == 'o' || mode == 'b' || mode == 't'; }
    };

    Oid oid;
    std::string place;
    std::string schema;
    std::string name;
    std::string comment;
    std::string grants;
    char kind;
    char volatility;
    bool strict;
    bool returnsSet;
    /// It is written in C, or is built in.
    bool native;
    bool poolMayExecute;
    Oid resultType;
    /// That many of the last inputs have defaults.
    std::size_t defaultCount;
    /// Empty if the owner is trusted.
    std::string untrustedOwner;
    std::vector<Argument> arguments;

    bool isProcedure() const { return kind == 'p'; }
};

Draft draftOf(const PgFunction& function, const TypeStore& types);

}  // namespace howdah::host
