#pragma once

#include <howdah/task.hpp>

#include <chrono>
#include <functional>

/// Tools for a coroutine on an event loop.
namespace howdah {

Task<> sleepFor(std::chrono::steady_clock::duration length);

/// Runs blocking work on a thread of its own, and rethrows what it throws. The caller bounds how many run at once.
Task<> offLoop(const std::function<void()>& work);

}  // namespace howdah
