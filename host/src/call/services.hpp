#pragma once

#include "catalog/watcher.hpp"
#include "db/executor.hpp"

namespace howdah::host {

/// What the call path needs from the process, as seen from one event loop.
struct Services {
    Executor& executor;
    Watcher& watcher;
};

}  // namespace howdah::host
