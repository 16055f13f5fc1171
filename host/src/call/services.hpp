#pragma once

#include "call/backend.hpp"
#include "db/executor.hpp"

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
        : executor(loop, backend.target, share.connections, share.calls),
          gate(backend.authority, share.logins),
          watcher(backend.watcher),
          target(backend.target) {}

    Executor executor;
    Gate gate;
    Watcher& watcher;
    const Target& target;
};

}  // namespace howdah::host
