#pragma once

#include <howdah/routine.hpp>

#include <string>
#include <vector>

namespace howdah::host {

/// How to call a function or procedure.
struct Signature {
    /// One declared argument.
    struct Slot {
        /// Empty if it has none.
        std::string name;
        const Type* type = nullptr;
        /// Its parameters: one, or one for each field of a composite, or none for a procedure's OUT.
        std::size_t first = 0;
        std::size_t count = 0;
        bool flattened = false;
        bool variadic = false;
        bool hasDefault = false;
        /// The default's SQL, if the call is positional.
        std::string defaultSql;
    };

    /// The statement up to the arguments, such as `select * from "shop"."find"`.
    std::string opening;
    std::vector<Slot> slots;
    /// Named notation cannot reach an unnamed or VARIADIC argument.
    bool positional = false;
    bool strict = false;
};

/// The statement that passes the slots that are `given` as $1, $2 and so on, and leaves the rest to their defaults.
struct CallText {
    std::string sql;
    std::vector<Oid> types;
};
CallText writeCall(const Signature& signature, const Routine& routine, const std::vector<bool>& given);

}  // namespace howdah::host
