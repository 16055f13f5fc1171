#pragma once

#include "io/clock.hpp"

#include <howdah/task.hpp>

#include <functional>

namespace howdah::host {

using LoopExecutor = boost::asio::any_io_executor;

/// Starts a task that nobody awaits, after the handlers that are ready now. An exception from it is logged.
void spawn(const LoopExecutor& loop, Task<> task);

Task<> sleepFor(Clock::duration length);

/// Runs blocking work on a thread of its own, and rethrows what it throws. The caller bounds how many run at once.
Task<> offLoop(const std::function<void()>& work);

}  // namespace howdah::host
