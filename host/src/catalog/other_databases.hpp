#pragma once

#include "catalog/discovery.hpp"
#include "db/databases.hpp"

namespace howdah::host {

/// The loader's connections to the databases that `@connection` names. Each is opened when a routine first needs it,
/// and watched from then on. Thread: the loader's.
class OtherDatabases {
public:
    explicit OtherDatabases(const Databases& databases) : databases_(databases) {}

    /// Throws Fault if it cannot be reached.
    BlockingConnection& connection(std::size_t database);
    /// Changes with their schemas, and when one that was missed comes back.
    std::string version();

private:
    struct State {
        std::optional<BlockingConnection> connection;
        SchemaVersion schema;
        std::string version;
        std::string problem;
        Clock::time_point retryAt;
    };

    void refresh(std::size_t database, State& state);

    const Databases& databases_;
    std::map<std::size_t, State> states_;
};

}  // namespace howdah::host
