#pragma once

#include <howdah/annotation.hpp>
#include <howdah/type.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The routine-metadata model, which every source fills and every surface reads.
/// Lifetime: owned by the catalog. Once that is published nothing here changes, so any thread may read it.
namespace howdah {

/// A value as PostgreSQL reads it, or SQL NULL.
using Literal = std::optional<std::string>;

/// An input. A composite parameter of a function appears as one of these for each field.
struct Parameter {
    /// Who gives the value. A request that sends any but its own is refused.
    enum class Origin { request, headers, userId, userName, userRoles, userClaims, address, hash, query };

    /// As declared, or `$2` for an unnamed one.
    std::string sqlName;
    /// What callers write.
    std::string name;
    const Type* type = nullptr;
    std::string description;
    bool optional = false;
    /// What `@param ... default` binds when the parameter is absent. Otherwise the SQL default applies.
    std::optional<Literal> fallback;
    Origin origin = Origin::request;

    bool fromRequest() const { return origin == Origin::request; }
};

struct Column {
    std::string sqlName;
    std::string name;
    const Type* type = nullptr;
    /// A composite whose fields stand in the row itself.
    bool flattened = false;
    /// PostgreSQL's to_json() writes the value, since its type has a cast of its own.
    bool viaToJson = false;
};

/// The one description of a result, behind both its encoding and its schema.
struct Result {
    /// What each row becomes: nothing, the value of its only column, or an object.
    enum class Row { none, value, object };

    Row row = Row::none;
    /// There can be any number of rows.
    bool set = false;
    /// `@single`: only the first row counts.
    bool single = false;
    std::vector<Column> columns;

    bool isList() const { return set && !single; }
};

/// One statement. A function or procedure has exactly one, whose text the host writes.
struct Step {
    std::string sql;
    /// For $1, $2 and so on: the index into Routine::parameters, and the type if it is known.
    std::vector<std::size_t> parameters;
    std::vector<Oid> parameterTypes;
    Result result;
    /// Its member in a keyed result.
    std::string key;
    /// It runs, but adds nothing to the result.
    bool skipped = false;
    /// It can stand in a WITH clause.
    bool wrappable = false;
    /// It uses what an earlier step makes, so the result is the author's word and is checked on each call.
    bool declared = false;
};

enum class Transaction {
    /// PostgreSQL refuses writes, and the call is rolled back.
    readOnly,
    /// All steps commit together.
    readWrite,
    /// The statement runs outside a transaction block, and may commit by itself.
    own,
};

struct Access {
    bool anonymous = false;
    /// In lower case. If there are any, the caller needs one of them.
    std::vector<std::string> roles;
    /// It signs callers in or out, or has a challenge of its own, so only its own HTTP route can serve it.
    bool httpOnly = false;
    /// `@login`: callers get a token or a cookie in place of its result.
    bool signsIn = false;
};

struct Header {
    std::string name;
    std::string value;
};

/// What the comment says about the HTTP route.
struct Endpoint {
    enum class Input { query, body, bodyOrQuery };
    enum class QueryNull { none, empty, word };
    enum class NullResult { emptyBody, word, noContent };

    /// There is an `HTTP` line, and no `@internal`.
    bool exposed = false;
    std::string verb;
    /// Empty unless the author states one.
    std::string path;
    Input input = Input::query;
    QueryNull queryNull = QueryNull::none;
    NullResult nullResult = NullResult::emptyBody;
    /// The index of the parameter that takes the request's body as it is.
    std::optional<std::size_t> bodyParameter;
    /// Values may hold `{parameter}` placeholders.
    std::vector<Header> headers;
};

/// `@raw`: PostgreSQL's text, joined. With a separator it is CSV.
struct RawFormat {
    bool enabled = false;
    std::string separator;
    std::optional<std::string> newLine;
    bool columnNames = false;
};

/// How the host runs a routine.
class Plan;

/// A function, a procedure or a SQL file.
struct Routine {
    /// Where an author finds it: a signature, or a file's path.
    std::string place;
    /// Empty unless it lives in the database.
    std::string schema;
    std::string name;
    /// Zero unless it lives in the database.
    Oid oid = 0;
    /// Differs whenever its grants in the database do.
    std::string grants;

    std::vector<Parameter> parameters;
    std::vector<Step> steps;
    /// The result is an object, with a member for each step that is not skipped.
    bool keyed = false;
    Transaction transaction = Transaction::readWrite;
    /// The statement that opens a read-write transaction, if a plain BEGIN will not do.
    std::string begin;

    /// In the order written.
    std::vector<Annotation> annotations;
    /// The lines that are not annotations, joined by line feeds.
    std::string prose;

    Access access;
    Endpoint endpoint;
    RawFormat raw;
    std::chrono::microseconds timeout{};

    const Plan* plan = nullptr;

    bool readOnly() const { return transaction == Transaction::readOnly; }
    /// Differs whenever its access rule or its grants do.
    std::string accessFingerprint() const;
    /// What `@mcp_description` says, or else `@mcp`. Empty if neither says anything.
    std::string_view toolDescription() const;
    /// The last annotation of that name, or null.
    const Annotation* annotation(std::string_view keyword) const;
    /// The index of the parameter with that SQL name, API name or `$n` position, in any case.
    std::optional<std::size_t> findParameter(std::string_view anyName) const;
};

/// What a routine's result is made of.
enum class Content {
    nothing,
    json,
    /// One scalar, which has a plain form as well as a JSON one.
    text,
    /// bytea, which has a plain form as well as a JSON one.
    bytes,
    /// `@raw` text.
    raw,
};

Content contentOf(const Routine& routine);

}  // namespace howdah
