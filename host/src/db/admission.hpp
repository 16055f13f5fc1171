#pragma once

#include "io/clock.hpp"

#include <algorithm>
#include <cstddef>

namespace howdah::host {

/// The calls that wait for a pool's connections.
struct Backlog {
    std::size_t connections;
    std::size_t waiting;
    /// How long the first in line has waited, and how many have been served meanwhile.
    Clock::duration longestWait;
    std::size_t servedMeanwhile;

    /// Whether it has stood for half of `time`, and at its pace would take all of it to clear.
    bool outlasts(Clock::duration time) const {
        return longestWait > time / 2 && longestWait * waiting > time * servedMeanwhile;
    }
    /// More are waiting than it takes to keep every connection busy.
    bool ample() const { return waiting > 2 * connections; }
};

/// Decides who may wait for a connection. A burst is waited out. In lasting overload the queue is kept short, or each
/// call would start when its caller is about to give up.
class Admission {
public:
    bool refuses(const Backlog& backlog, Clock::time_point now) {
        if (!backlog.ample()) return false;
        const bool full = overloaded(now) ? backlog.outlasts(250ms) : backlog.waiting >= many && backlog.outlasts(2s);
        if (!full) return false;
        refusals_ = now < calmAt_ ? refusals_ + 1 : 1;
        calmAt_ = now + 1s;
        return true;
    }

    /// Whether a call that is waiting, and has `left` of its time, should give way.
    bool drops(const Backlog& backlog, Clock::time_point now, Clock::duration waited, Clock::duration left) const {
        return backlog.ample() && (waited > left || (overloaded(now) && waited > 500ms));
    }

private:
    static constexpr std::size_t many = 64;

    bool overloaded(Clock::time_point now) const { return refusals_ >= many && now < calmAt_; }

    /// In a row, with less than a second between them.
    std::size_t refusals_ = 0;
    Clock::time_point calmAt_;
};

}  // namespace howdah::host
