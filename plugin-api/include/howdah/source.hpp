#pragma once

#include <howdah/report.hpp>
#include <howdah/routine.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace howdah {

/// What PostgreSQL says about a statement without running it.
struct Description {
    struct Refusal {
        std::string sqlState;
        std::string message;
        std::string hint;
        /// In characters, counted from 1. Zero if there is none.
        std::size_t position = 0;
    };

    std::optional<Refusal> refusal;
    std::vector<const Type*> parameters;
    std::vector<Column> columns;
};

/// The database, while a catalog loads. Calls block. If the database is lost they throw, and the load starts over.
/// Thread: the loader's. Lifetime: the call that it is passed to; the types live as long as the catalog.
class Inspector {
public:
    /// A zero among `parameterTypes` is for PostgreSQL to infer.
    virtual Description describe(const std::string& sql, std::span<const Oid> parameterTypes) = 0;
    /// Null if there is no type of that name.
    virtual const Type* findType(const std::string& name) = 0;
    /// Whether any function of that name, in any schema, is VOLATILE.
    virtual bool hasVolatileOverload(const std::string& function) = 0;

protected:
    ~Inspector() = default;
};

/// Something that may be a routine, before the host has read its comment.
struct Candidate {
    /// At least its place, name, parameters' names and steps.
    Routine routine;
    std::vector<CommentLine> comment;
    /// Called if the comment exposes it, once the annotations are applied. It settles the parameters' types, the
    /// steps' results, the transaction, and the verb unless one is stated. It may throw Fault.
    std::function<void(Routine&, Inspector&)> complete;
};

/// Where routines come from, besides pg_catalog. Thread: the loader's, so it may block.
class RoutineSource {
public:
    virtual ~RoutineSource() = default;

    /// Asked twice a second. When the answer changes, the catalog is loaded again.
    virtual std::string version() = 0;
    virtual std::vector<Candidate> list(Report& report) = 0;
};

}  // namespace howdah
