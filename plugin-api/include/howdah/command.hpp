#pragma once

#include <howdah/surface.hpp>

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

/// Calls without a listener, made as the configured role. Thread: its one event loop.
class Console {
public:
    using Work = std::function<Task<>(const View&, Session&)>;

    /// Runs `work` as one request, with the current view of the surface that has `path`. Fails if there is no catalog.
    virtual Task<Failure> enter(std::string_view path, const Work& work) = 0;

protected:
    ~Console() = default;
};

/// What the host offers a subcommand. Nothing is opened until it is asked for. Lifetime: the command.
class Workbench {
public:
    /// The words after the command's name.
    virtual std::span<const std::string> arguments() const = 0;
    virtual Database& database() = 0;
    /// All that would be served, as `howdah check` lists it. Faults are logged.
    virtual std::vector<Listing> listings() = 0;
    /// Whether listings() has met any.
    virtual bool hasFaults() const = 0;
    /// Keeps a catalog current, and runs an event loop until `main` returns.
    virtual void serve(const std::function<Task<>(Console&)>& main) = 0;

protected:
    ~Workbench() = default;
};

/// `howdah <name>`, which takes --config and --set.
struct Subcommand {
    std::string name;
    /// Returns the exit status.
    std::function<int(Workbench&)> run;
    /// What must follow the name, one entry for each word.
    std::vector<std::string> arguments;
};

}  // namespace howdah
