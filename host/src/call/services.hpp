#pragma once

#include "auth/authority.hpp"
#include "catalog/watcher.hpp"
#include "db/executor.hpp"

namespace howdah::host {

/// What all event loops share.
struct Backend {
    const Target& target;
    Watcher& watcher;
    Authority& authority;
};

/// What the call path needs from the process, as seen from one event loop.
struct Services {
    Executor& executor;
    Watcher& watcher;
    Gate& gate;
    const Target& target;
};

}  // namespace howdah::host
