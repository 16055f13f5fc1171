#pragma once

#include "io/clock.hpp"

#include <howdah/async.hpp>

namespace howdah::host {

using LoopExecutor = boost::asio::any_io_executor;

/// Starts a task that nobody awaits, after the handlers that are ready now. An exception from it is logged.
void spawn(const LoopExecutor& loop, Task<> task);

}  // namespace howdah::host
