#pragma once

#include "db/batcher.hpp"
#include "db/job.hpp"
#include "db/pool.hpp"

namespace howdah::host {

/// Runs jobs on one event loop's share of the pool.
class Executor {
public:
    Executor(const LoopExecutor& loop, const Target& target, std::size_t connections, std::size_t mostJobs)
        : pool_(loop, target, connections), batcher_(loop, pool_), mostJobs_(mostJobs), shares_(!target.isPooler()) {}

    /// Sets the job's ending.
    Task<> run(Job& job);
    /// Lets go of the connections, so that the event loop can run out of work.
    void close() { pool_.close(); }

private:
    Task<> runAlone(Job& job);
    void dropSlowClients(Clock::time_point now);

    Pool pool_;
    Batcher batcher_;
    Admission admission_;
    std::size_t mostJobs_;
    bool shares_;
    std::size_t jobs_ = 0;
    /// Those that have a connection to themselves.
    std::vector<Job*> alone_;
};

}  // namespace howdah::host
