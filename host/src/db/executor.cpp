#include "db/executor.hpp"

#include "db/exclusive.hpp"
#include "io/counted.hpp"
#include "io/measures.hpp"

namespace howdah::host {
namespace {

constexpr int mostTries = 3;

bool mayShare(const Job& job) {
    return job.transaction == Transaction::readOnly && job.reputation != nullptr && job.reputation->quick();
}

}  // namespace

Task<> Executor::run(Job& job) {
    if (jobs_ >= mostJobs_) {
        ++readings().turnedAway;
        job.ending.kind = Ending::Kind::busy;
        co_return;
    }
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
    const std::function<bool(Clock::time_point)> overdue = [&job](auto now) { return job.overdue(now).has_value(); };
    const Pool::Lease lease = co_await pool_.acquire(Pool::Use::exclusive, overdue);
    const auto started = Clock::now();
    if (const auto why = job.overdue(started); why || !lease) {
        job.ending.kind = why.value_or(Ending::Kind::unavailable);
        co_return;
    }
    co_await runExclusively(*lease, job);
    if (job.reputation != nullptr && job.ending.kind == Ending::Kind::done) {
        job.reputation->succeeded(std::max(Clock::now() - started - (*lease).roundTrip(), Clock::duration::zero()));
    }
}

}  // namespace howdah::host
