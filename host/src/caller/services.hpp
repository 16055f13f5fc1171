#pragma once

#include "caller/backend.hpp"
#include "db/executor.hpp"
#include "db/rota.hpp"

namespace howdah::host {

/// One event loop's part of each limit.
struct Share {
    std::size_t connections;
    std::size_t calls;
    std::size_t logins;
};

/// What the call path needs from the process, as seen from one event loop.
struct Services {
    Services(const LoopExecutor& loop, Backend& backend, Share share)
        : gate(backend.authority, share.logins),
          watcher(backend.watcher),
          databases(backend.databases),
          replicas(databases.replicas()),
          observers(backend.extensions.observers) {
        for (const Target& target : databases.all())
            executors.emplace_back(loop, target, share.connections, share.calls);
    }

    /// Lets go of the connections, so that the event loop can run out of work.
    void close() {
        for (Executor& executor : executors) executor.close();
    }

    /// One for each database.
    std::deque<Executor> executors;
    Gate gate;
    Watcher& watcher;
    const Databases& databases;
    Rota replicas;
    const std::vector<std::unique_ptr<Observer>>& observers;
};

}  // namespace howdah::host
