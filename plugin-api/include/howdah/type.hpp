#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace howdah {

using Oid = std::uint32_t;

/// Built-in types that have code of their own.
namespace oids {
inline constexpr Oid boolean = 16;
inline constexpr Oid bigint = 20;
inline constexpr Oid text = 25;
inline constexpr Oid json = 114;
inline constexpr Oid numeric = 1700;
}  // namespace oids

struct Type;

/// A field of a composite type.
struct Field {
    std::string sqlName;
    std::string name;
    const Type* type = nullptr;
};

/// A PostgreSQL type, as far as JSON can tell it from others. A domain looks like its base type.
/// Lifetime: owned by the catalog, and never changed once that is published.
struct Type {
    enum class Kind {
        text,
        boolean,
        integer,
        /// numeric, real and double precision, whose NaN and infinities are strings.
        decimal,
        json,
        bytes,
        uuid,
        date,
        time,
        timestamp,
        timestampTz,
        /// interval and money: strings that may start with a sign.
        quantity,
        enumeration,
        array,
        composite,
        /// An anonymous record, which is an array of strings.
        record,
        /// void.
        nothing,
        /// A pseudo-type that no value can be sent for, such as anyelement.
        unusable,
        /// Any other type. Its value is PostgreSQL's text.
        other,
    };

    Oid oid = 0;
    /// What PostgreSQL reports for a result column of this type: for a domain, the base type.
    Oid baseOid = 0;
    /// Quoted and qualified, ready for a statement.
    std::string sqlName;
    Kind kind = Kind::other;
    /// A number that the operator wants written as a string.
    bool quoted = false;
    /// The type, or one inside it, has a cast to json of its own, as hstore does.
    bool castsToJson = false;
    /// It is hstore, whose text is pairs, which an object can stand for.
    bool pairs = false;
    /// Separates values of this type in an array literal.
    char delimiter = ',';
    const Type* element = nullptr;
    /// For a composite: its row in pg_class.
    Oid relation = 0;
    std::vector<Field> fields;
    std::vector<std::string> labels;
};

}  // namespace howdah
