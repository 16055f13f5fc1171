#pragma once

#include "io/clock.hpp"

#include <algorithm>
#include <atomic>

namespace howdah::host {

/// Whether a routine has proved quick enough to share a connection. Thread: any; a lost update does no harm.
class Reputation {
public:
    bool quick() const { return credit_.load(relaxed) >= creditNeeded; }
    /// What PostgreSQL spends on one call.
    Clock::duration cost() const { return cost_.load(relaxed); }

    void succeeded(Clock::duration took) {
        // A busy machine only ever adds time, so a short sample says more than a long one.
        const auto before = cost();
        cost_.store(before + (std::min<Clock::duration>(took, 4 * quickLimit) - before) / (took < before ? 2 : 8),
                    relaxed);
        add(took < quickLimit ? 1 : -4);
    }
    /// An error makes PostgreSQL skip the calls behind it, which are then sent again.
    void failed() { add(-4, 0); }
    /// It held others up, by its time or its size.
    void stalled() { credit_.store(-mostCredit, relaxed); }

private:
    static constexpr auto relaxed = std::memory_order_relaxed;
    static constexpr Clock::duration quickLimit = 5ms;
    static constexpr int creditNeeded = 2;
    static constexpr int mostCredit = 16;

    void add(int change, int floor = -4) {
        const int before = credit_.load(relaxed);
        credit_.store(std::clamp(before + change, std::min(before, floor), mostCredit), relaxed);
    }

    std::atomic<int> credit_ = 0;
    std::atomic<Clock::duration> cost_ = Clock::duration::zero();
};

}  // namespace howdah::host
