#pragma once

#include <atomic>
#include <chrono>

namespace howdah::host {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// The moment from which nobody wants a call's result. Thread: any.
using GiveUpTime = std::atomic<Clock::time_point>;

inline constexpr Clock::time_point never = Clock::time_point::max();
inline constexpr Clock::time_point atShutdown = Clock::time_point::min();

}  // namespace howdah::host
