#pragma once

#include <howdah/routine.hpp>

#include <functional>
#include <string>
#include <vector>

namespace howdah {

/// A connection as the configured role, with only pg_catalog on its search path. Calls block. An error throws, and
/// ends the command with PostgreSQL's message. Thread: the main one. Lifetime: the command.
class Database {
public:
    /// Runs any number of statements, and gives the first value of the last one's result.
    virtual Literal run(const std::string& script) = 0;
    /// Whether what this role owns counts.
    virtual bool trusts(Oid owner) = 0;

protected:
    ~Database() = default;
};

/// `howdah <name>`, which takes --config and --set.
struct Subcommand {
    std::string name;
    /// Returns the exit status.
    std::function<int(Database&)> run;
};

}  // namespace howdah
