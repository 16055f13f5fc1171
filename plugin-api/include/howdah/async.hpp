#pragma once

#include <howdah/task.hpp>

#include <chrono>
#include <functional>
#include <stop_token>

/// Tools for a coroutine on an event loop.
namespace howdah {

Task<> sleepFor(std::chrono::steady_clock::duration length);
/// A stop request, from any thread, cuts it short.
Task<> sleepFor(std::chrono::steady_clock::duration length, std::stop_token stop);

/// Runs blocking work on a thread of its own, and rethrows what it throws. The caller bounds how many run at once.
Task<> offLoop(const std::function<void()>& work);

}  // namespace howdah
