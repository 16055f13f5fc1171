#pragma once

#include "db/batch.hpp"
#include "db/pool.hpp"

#include <deque>

namespace howdah::host {

/// Gathers the quick read-only jobs of one turn of the event loop into batches.
class Batcher {
public:
    Batcher(LoopExecutor loop, Pool& pool) : loop_(std::move(loop)), pool_(pool) {}

    /// Returns when the rider has finished, or has been evicted.
    Task<> ride(Rider& rider);

private:
    void dispatch(bool regardless = false);
    Task<> runBatch();
    std::vector<Rider*> board();
    bool dropOverdue(Clock::time_point now);

    LoopExecutor loop_;
    Pool& pool_;
    std::deque<Rider*> queue_;
    std::size_t running_ = 0;
    Clock::duration lastTook_{};
    /// A batch is about to take from the queue.
    bool boarding_ = false;
};

}  // namespace howdah::host
