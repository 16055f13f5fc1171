#include "catalog/other_databases.hpp"

namespace howdah::host {
namespace {

/// Trying holds up the main catalog's reloads, so a try that was slow to fail waits the longer for the next.
constexpr int restPerTry = 10;

}  // namespace

BlockingConnection& OtherDatabases::connection(std::size_t database) {
    State& state = states_[database];
    if (!state.connection) refresh(database, state);
    if (state.connection) return *state.connection;
    state.version.clear();
    throw Fault("The database of its @connection cannot be reached: " + state.problem,
                "It is served once that answers.");
}

std::string OtherDatabases::version() {
    std::string versions;
    for (auto& entry : states_) {
        refresh(entry.first, entry.second);
        versions += entry.second.version;
    }
    return versions;
}

void OtherDatabases::refresh(std::size_t database, State& state) {
    const auto started = Clock::now();
    if (started < state.retryAt) return;
    try {
        if (!state.connection || !state.connection->answers()) state.connection.emplace(databases_.all()[database]);
        state.schema.read(*state.connection);
        state.version = state.schema.objects();
    } catch (const DatabaseError& error) {
        state.connection.reset();
        state.schema = {};
        state.problem = error.what();
        state.retryAt = Clock::now() + restPerTry * (Clock::now() - started);
    }
}

}  // namespace howdah::host
