#include "db/executor.hpp"

#include "db/exclusive.hpp"
#include "io/counted.hpp"
#include "io/measures.hpp"

namespace howdah::host {
namespace {

constexpr int mostTries = 3;
/// While calls wait for a connection, a client that takes nothing for this long may lose the one that it holds up.
constexpr Clock::duration slowClient = 2s;

void turnAway(Job& job) {
    ++readings().turnedAway;
    job.ending.kind = Ending::Kind::busy;
}

bool mayShare(const Job& job) {
    return job.transaction == Transaction::readOnly && job.reputation != nullptr && job.reputation->quick();
}

}  // namespace

Task<> Executor::run(Job& job) {
    if (jobs_ >= mostJobs_) co_return turnAway(job);
    const Counted counted(jobs_);
    for (int tries = 1;; ++tries) {
        Rider rider{job, !shares_ || !mayShare(job)};
        if (!rider.evicted) co_await batcher_.ride(rider);
        if (rider.evicted) {
            job.sink.restart();
            co_await runAlone(job);
        }
        const bool repeatable = job.ending.kind == Ending::Kind::lost && job.ending.effect == Ending::Effect::none;
        if (!repeatable || tries == mostTries || !job.sink.restart()) break;
        job.ending = {};
    }
}

Task<> Executor::runAlone(Job& job) {
    const auto asked = Clock::now();
    if (!job.patient && admission_.refuses(pool_.backlog(asked), asked)) co_return turnAway(job);
    bool dropped = false;
    const auto givesUp = [&](Clock::time_point now) {
        dropSlowClients(now);
        dropped = !job.patient && admission_.drops(pool_.backlog(now), now, now - asked, job.deadline - now);
        return dropped || job.overdue(now).has_value();
    };
    const std::function<bool(Clock::time_point)> giveUp = std::cref(givesUp);
    const Pool::Lease lease = co_await pool_.acquire(Pool::Use::exclusive, giveUp);
    if (dropped) co_return turnAway(job);
    const auto started = Clock::now();
    if (const auto why = job.overdue(started); why || !lease) {
        job.ending.kind = why.value_or(Ending::Kind::unavailable);
        co_return;
    }
    const auto forget = [this](Job* each) { std::erase(alone_, each); };
    const std::unique_ptr<Job, decltype(forget)> listed(alone_.emplace_back(&job), forget);
    co_await runExclusively(*lease, job);
    if (job.reputation != nullptr && job.ending.kind == Ending::Kind::done) {
        job.reputation->succeeded(std::max(Clock::now() - started - (*lease).roundTrip(), Clock::duration::zero()));
    }
}

/// Leaves them half of the pool.
void Executor::dropSlowClients(Clock::time_point now) {
    std::size_t slow = 0;
    for (const Job* job : alone_) {
        const bool stalled = job->dropClient != nullptr && job->waitsForClientSince < now - slowClient;
        if (stalled && ++slow > pool_.size() / 2) (*job->dropClient)();
    }
}

}  // namespace howdah::host
