#pragma once

#include "db/job.hpp"
#include "db/pool.hpp"

#include <howdah/signal.hpp>

#include <functional>
#include <vector>

namespace howdah::host {

/// A read-only job that waits for its turn in a batch.
struct Rider {
    Job& job;
    /// It must run again, on a connection of its own.
    bool evicted = false;
    /// How often a stall has sent it back to the queue.
    int stalls = 0;
    Signal finished;

    void finish(Ending::Kind kind) {
        job.ending.kind = kind;
        finished.notify();
    }
};

/// Read-only jobs that share one round trip and one sync, each in a transaction of its own that is rolled back.
class Batch {
public:
    /// `requeue` takes the riders that were skipped through no fault of theirs. `onTick` runs while the batch is slow.
    Batch(Pool::Lease& lease, std::vector<Rider*> riders, std::function<void(std::vector<Rider*>)> requeue,
          std::function<void()> onTick);

    Task<> run();

private:
    void send();
    void take(const Connection::Reply& reply);
    void turnTo(std::size_t index);
    void fail(const Connection::Reply& reply, Rider& rider);
    bool worthWaiting();
    void evict(std::size_t index);
    void requeueRest();
    Rider* remove(std::size_t index);

    Pool::Lease& lease_;
    Connection& connection_;
    /// Null where a rider has left.
    std::vector<Rider*> riders_;
    std::function<void(std::vector<Rider*>)> requeue_;
    std::function<void()> onTick_;
    Clock::time_point started_;
    Clock::time_point cancelledAt_ = never;
    /// The first rider whose results are not all in.
    std::size_t current_ = 0;
    bool sawError_ = false;
};

}  // namespace howdah::host
