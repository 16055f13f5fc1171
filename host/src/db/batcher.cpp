#include "db/batcher.hpp"

#include "io/counted.hpp"

#include <optional>

namespace howdah::host {
namespace {

constexpr std::size_t mostRiders = 32;
/// What PostgreSQL is expected to spend on one batch, at most.
constexpr Clock::duration batchBudget = 2ms;

/// A batch that is back this soon is worth waiting for: the calls that gather meanwhile share the next round trip.
/// Otherwise up to `slowBatches` are out at once, and more if they are full.
constexpr Clock::duration prompt = 1ms;
constexpr std::size_t slowBatches = 4;

}  // namespace

Task<> Batcher::ride(Rider& rider) {
    queue_.push_back(&rider);
    dispatch();
    return rider.finished.wait();
}

void Batcher::dispatch(bool regardless) {
    if (boarding_ || queue_.empty()) return;
    const auto expectedCost = queue_.back()->job.reputation->cost() * static_cast<int>(queue_.size());
    const std::size_t usualBatches = lastTook_ < prompt ? 1 : slowBatches;
    if (regardless || running_ < usualBatches || queue_.size() >= mostRiders || expectedCost >= batchBudget) {
        boarding_ = true;
        spawn(loop_, runBatch());
    }
}

Task<> Batcher::runBatch() {
    const std::function<bool(Clock::time_point)> nobodyLeft = [this](auto now) { return dropOverdue(now); };
    Pool::Lease lease = co_await pool_.acquire(Pool::Use::shared, nobodyLeft);
    boarding_ = false;
    if (!lease) {
        for (Rider* rider : std::exchange(queue_, {})) rider->finish(Ending::Kind::unavailable);
        co_return;
    }

    std::optional<Counted<std::size_t>> awaited(std::in_place, running_);
    auto riders = board();
    dispatch();
    if (!riders.empty()) {
        const auto requeue = [this](const std::vector<Rider*>& skipped) {
            queue_.insert(queue_.begin(), skipped.begin(), skipped.end());
            dispatch(true);
        };
        // A batch that has turned slow is no longer one to wait for.
        const auto onTick = [&] {
            awaited.reset();
            dispatch(true);
        };
        Batch batch(lease, std::move(riders), requeue, onTick);
        const auto started = Clock::now();
        co_await batch.run();
        lastTook_ = Clock::now() - started;
    }
    awaited.reset();
    lease.release();
    dispatch();
}

std::vector<Rider*> Batcher::board() {
    std::vector<Rider*> riders;
    riders.reserve(std::min(queue_.size(), mostRiders));
    Clock::duration cost{};
    while (!queue_.empty() && riders.size() < mostRiders && cost < batchBudget) {
        Rider* rider = queue_.front();
        queue_.pop_front();
        if (rider->job.reputation->quick()) {
            cost += rider->job.reputation->cost();
            riders.push_back(rider);
        } else {
            rider->evicted = true;
            rider->finished.notify();
        }
    }
    return riders;
}

bool Batcher::dropOverdue(Clock::time_point now) {
    for (Rider* rider : std::exchange(queue_, {})) {
        if (const auto why = rider->job.overdue(now)) {
            rider->finish(*why);
        } else {
            queue_.push_back(rider);
        }
    }
    return queue_.empty();
}

}  // namespace howdah::host
