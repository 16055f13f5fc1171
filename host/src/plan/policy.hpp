#pragma once

#include "db/statement.hpp"

#include <howdah/routine.hpp>
#include <howdah/text.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace howdah::host {

/// What `@error_code_policy` picks: an answer for each SQLSTATE that it names.
struct ErrorRule {
    int status = 0;
    /// Empty for PostgreSQL's own message.
    std::string title;
};
using ErrorPolicy = std::map<std::string, ErrorRule, std::less<>>;

struct BasicAuth {
    /// SQL that decides a sign-in.
    struct Command {
        Statement statement;
        Result result;
        std::size_t database = 0;
    };

    std::string realm = "howdah";
    /// By user name.
    std::map<std::string, std::string> hashes;
    std::optional<Command> command;

    /// Otherwise the credentials are a PostgreSQL login.
    bool hasOwnUsers() const { return !hashes.empty() || command; }
};

/// A parameter that the server works out from others.
struct Derivation {
    std::size_t parameter;
    std::vector<std::size_t> inputs;
    /// The query that gives the value. Without one, it is the hash of the only input.
    std::optional<Statement> query;
};

inline bool mayBePassword(const Parameter& parameter) {
    return lower(parameter.sqlName + " " + parameter.name).find("pass") != std::string::npos;
}

/// The annotations that only the host's call path reads.
struct Policy {
    const ErrorPolicy* errors = nullptr;
    /// The request's headers go into the setting request.headers.
    bool headersInContext = false;
    bool userInContext = false;
    /// The routine is told the caller's roles.
    bool needsRoles = false;
    /// Nothing that could hold its values goes to the log.
    bool sensitive = false;
    bool login = false;
    bool logout = false;
    /// For a login: what its `hash` column is compared with.
    std::optional<std::size_t> passwordParameter;
    std::optional<BasicAuth> basic;
    /// In the order that they are worked out.
    std::vector<Derivation> derivations;
    /// `@connection`, as an index among the databases.
    std::size_t database = 0;
    bool replica = false;
    /// Rows after which output is sent on. Zero goes by size alone.
    std::size_t bufferRows = 0;
    /// The pool's role has the grants to run it.
    bool poolMayExecute = true;
};

}  // namespace howdah::host
