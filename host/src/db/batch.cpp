#include "db/batch.hpp"

#include "db/framing.hpp"

namespace howdah::host {
namespace {

using Part = Connection::Tag::Part;
using Kind = Ending::Kind;

/// A batch that takes this long is cancelled, which shows whose statement holds it up.
constexpr Clock::duration stallLimit = 80ms;
constexpr Clock::duration cancelLimit = 80ms;
/// libpq holds a shared result whole. One that is larger than this must stream.
constexpr std::size_t largestShared = std::size_t{1} << 20U;
constexpr int mostStalls = 3;

}  // namespace

Batch::Batch(Pool::Lease& lease, std::vector<Rider*> riders, std::function<void(std::vector<Rider*>)> requeue,
             std::function<void()> onTick)
    : lease_(lease),
      connection_(*lease),
      riders_(std::move(riders)),
      requeue_(std::move(requeue)),
      onTick_(std::move(onTick)),
      started_(Clock::now() + connection_.roundTrip()) {}

Task<> Batch::run() {
    send();
    while (connection_.pending()) {
        if (const auto reply = connection_.poll()) {
            take(*reply);
        } else if (connection_.pending()) {
            co_await connection_.wait();
            if (!worthWaiting()) break;
        }
    }
    connection_.sendNoticesTo(nullptr);

    if (connection_.broken()) {
        for (std::size_t i = current_; i < riders_.size(); ++i) {
            if (Rider* rider = remove(i)) rider->finish(Kind::lost);
        }
    }
    requeueRest();
    if (sawError_ || cancelledAt_ != never) co_await framing::tidy(connection_, Transaction::readOnly);
}

void Batch::send() {
    for (std::size_t i = 0; i < riders_.size(); ++i) {
        const Job& job = riders_[i]->job;
        framing::begin(connection_, job, i, i > 0);
        framing::prelude(connection_, job, i);
        framing::sendSteps(connection_, job, i, false);
    }
    framing::rollBack(connection_);
    framing::reset(connection_, Transaction::readOnly);
    connection_.sync();
    turnTo(0);
}

void Batch::take(const Connection::Reply& reply) {
    const auto& tag = reply.tag;
    sawError_ = sawError_ || reply.failed();
    if (tag.part == Part::tidy || tag.part == Part::sync) return;
    Rider* rider = riders_[tag.job];
    if (tag.job != current_) turnTo(tag.job);
    if (rider == nullptr) return;

    if (reply.failed()) {
        fail(reply, *rider);
        return;
    }
    // A routine can catch a cancel and carry on, so no result counts once one has been sent.
    if (tag.part != Part::step || cancelledAt_ != never) return;
    Job& job = rider->job;
    if (!job.sink.take(tag.step, reply.result.get(), true)) {
        remove(tag.job)->finish(Kind::refused);
    } else if (tag.step + 1 == job.steps.size()) {
        const auto took = std::max(Clock::now() - started_, Clock::duration::zero());
        job.reputation->succeeded(took / static_cast<int>(riders_.size()));
        remove(tag.job)->finish(Kind::done);
        if (tag.job + 1 < riders_.size()) turnTo(tag.job + 1);
    }
}

void Batch::turnTo(std::size_t index) {
    current_ = index;
    // libpq reads no further than the next reply, so the notices that it meets from here on are this job's.
    connection_.sendNoticesTo(riders_[index] != nullptr ? &riders_[index]->job.sink : nullptr);
}

void Batch::fail(const Connection::Reply& reply, Rider& rider) {
    if (cancelledAt_ != never) {
        evict(reply.tag.job);
        return;
    }
    rider.job.reputation->failed();
    framing::recordError(connection_, reply, rider.job.ending);
    remove(reply.tag.job)->finished.notify();
}

bool Batch::worthWaiting() {
    const auto now = Clock::now();
    if (connection_.bytesOfReply() > largestShared) {
        evict(current_);
        connection_.cancel();
        return false;
    }
    if (now - started_ < Connection::tick / 2) return true;

    onTick_();
    for (std::size_t i = current_; i < riders_.size(); ++i) {
        if (riders_[i] == nullptr) continue;
        if (const auto why = riders_[i]->job.overdue(now)) remove(i)->finish(*why);
    }
    if (cancelledAt_ != never) {
        if (now - cancelledAt_ < cancelLimit + 2 * connection_.roundTrip()) return true;
        for (std::size_t i = current_; i < riders_.size(); ++i) evict(i);
        return false;
    }
    if (now - started_ < stallLimit) return true;

    // A call that holds up nobody may run on.
    if (riders_.size() == 1 && riders_.front() != nullptr && lease_.makeExclusive()) {
        riders_.front()->job.reputation->stalled();
    } else {
        connection_.cancel();
        cancelledAt_ = now;
    }
    return true;
}

void Batch::evict(std::size_t index) {
    Rider* rider = remove(index);
    if (rider == nullptr) return;
    rider->job.reputation->stalled();
    rider->evicted = true;
    rider->finished.notify();
}

void Batch::requeueRest() {
    std::vector<Rider*> rest;
    for (std::size_t i = 0; i < riders_.size(); ++i) {
        if (riders_[i] != nullptr && cancelledAt_ != never && ++riders_[i]->stalls >= mostStalls) evict(i);
        if (Rider* rider = remove(i)) {
            rider->job.sink.restart();
            rest.push_back(rider);
        }
    }
    if (!rest.empty()) requeue_(std::move(rest));
}

Rider* Batch::remove(std::size_t index) {
    if (index == current_) connection_.sendNoticesTo(nullptr);
    return std::exchange(riders_[index], nullptr);
}

}  // namespace howdah::host
