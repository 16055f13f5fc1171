#pragma once

#include "io/clock.hpp"

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace howdah::host {

/// Spaces out the sign-ins of a client that keeps failing. It counts by address, so others are not held up.
/// Thread: any.
class Throttle {
public:
    struct Attempt {
        std::string address;
        std::string name;
        /// A hash of the password.
        std::size_t guess = 0;
    };

    /// Whether the attempt has to book a turn.
    bool slows(const Attempt& attempt, Clock::time_point now);
    /// How long the attempt must wait for its turn. Nothing if too many are waiting before it.
    std::optional<Clock::duration> book(const Attempt& attempt, Clock::time_point now);
    void failed(const Attempt& attempt, Clock::time_point now);
    void succeeded(const Attempt& attempt);

private:
    struct Record {
        int failures = 0;
        Clock::time_point lastFailure;
        Clock::time_point nextTurn;
    };

    /// The record that slows the attempt, and its gap between turns.
    std::pair<Record*, Clock::duration> brake(const Attempt& attempt, Clock::time_point now);

    bool isRepeat(const Attempt& attempt, Clock::time_point now) const;

    std::mutex mutex_;
    std::unordered_map<std::string, Record> records_;
};

}  // namespace howdah::host
