#include "db/pool.hpp"

#include "io/counted.hpp"
#include "io/measures.hpp"

#include <howdah/signal.hpp>

#include <spdlog/spdlog.h>

#include <algorithm>

namespace howdah::host {
namespace {

constexpr Clock::duration retryInterval = 200ms;
/// How long a call waits for a connection to be opened.
constexpr Clock::duration connectPatience = 2200ms;
/// After this long, a firewall may have dropped a connection without a word.
constexpr Clock::duration longIdle = 1s;
constexpr Clock::duration probeLimit = 400ms;

}  // namespace

struct Pool::Waiter {
    Use use;
    const std::function<bool(Clock::time_point)>& giveUp;
    Lease& lease;
    std::size_t servedBefore;
    Clock::time_point since = Clock::now();
    Clock::time_point lastHope = since;
    Signal woken;
};

bool Pool::Lease::makeExclusive() {
    if (use_ == Use::shared && pool_->mayLend(Use::exclusive)) {
        use_ = Use::exclusive;
        ++pool_->exclusive_;
    }
    return use_ == Use::exclusive;
}

void Pool::Lease::release() {
    if (!connection_) return;
    --readings().poolBusy;
    if (use_ == Use::exclusive) --pool_->exclusive_;
    if (connection_->reusable() && !pool_->closed_) {
        pool_->idle_.push_back(std::move(connection_));
    } else {
        // One broken connection makes the idle ones suspect.
        if (connection_->broken()) pool_->closeIdle();
        connection_.reset();
        --pool_->open_;
    }
    pool_->serveWaiters();
}

Pool::Pool(LoopExecutor loop, const Target& target, std::size_t size)
    : loop_(std::move(loop)), target_(target), size_(size), exclusiveLimit_(size > 2 ? size - 1 : size) {
    readings().poolLimit += static_cast<std::int64_t>(size);
}

Task<Pool::Lease> Pool::acquire(Use use, const std::function<bool(Clock::time_point)>& giveUp) {
    while (true) {
        Lease lease;
        if (nextWaiter() != nullptr || !mayLend(use) || !lend(use, lease)) co_await await(use, giveUp, lease);
        if (!lease || (*lease).idleTime() < longIdle) co_return lease;
        const bool alive = co_await (*lease).answers(probeLimit);
        if (alive) co_return lease;
    }
}

Backlog Pool::backlog(Clock::time_point now) const {
    if (waiters_.empty()) return {size_};
    return {size_, waiters_.size(), now - waiters_.front()->since, served_ - waiters_.front()->servedBefore};
}

Task<> Pool::await(Use use, const std::function<bool(Clock::time_point)>& giveUp, Lease& lease) {
    if (open_ == 0 && Clock::now() < retryAt_) co_return;
    const Counted queued(readings().queued);
    Waiter waiter{use, giveUp, lease, served_};
    waiters_.push_back(&waiter);
    if (use == Use::shared) ++sharedWaiters_;
    if (!std::exchange(watching_, true)) spawn(loop_, watchWaiters());
    grow();
    co_await waiter.woken.wait();
}

void Pool::close() {
    closed_ = true;
    closeIdle();
}

void Pool::closeIdle() {
    open_ -= idle_.size();
    idle_.clear();
}

bool Pool::lend(Use use, Lease& lease) {
    // The most recent connection has the warmest caches.
    while (!idle_.empty() && (idle_.back()->openedAt() < target_.outdatedAt() || !idle_.back()->quiet())) {
        idle_.pop_back();
        --open_;
    }
    if (idle_.empty()) return false;
    ++readings().poolBusy;
    lease.pool_ = this;
    lease.use_ = use;
    lease.connection_ = std::move(idle_.back());
    idle_.pop_back();
    if (use == Use::exclusive) ++exclusive_;
    return true;
}

Pool::Waiter* Pool::nextWaiter() const {
    if (sharedWaiters_ == 0 && !mayLend(Use::exclusive)) return nullptr;
    const auto next = std::ranges::find_if(waiters_, [&](const Waiter* each) { return mayLend(each->use); });
    return next == waiters_.end() ? nullptr : *next;
}

void Pool::wake(Waiter& waiter) {
    waiters_.erase(std::ranges::find(waiters_, &waiter));
    if (waiter.use == Use::shared) --sharedWaiters_;
    waiter.woken.notify();
}

void Pool::serveWaiters() {
    // A woken waiter runs at once, and may hand its connection straight back.
    if (std::exchange(serving_, true)) return;
    while (Waiter* waiter = nextWaiter()) {
        if (!lend(waiter->use, waiter->lease)) break;
        if (waiter->use == Use::exclusive) ++served_;
        wake(*waiter);
    }
    serving_ = false;
    grow();
}

void Pool::grow() {
    if (nextWaiter() == nullptr || !idle_.empty() || Clock::now() < retryAt_) return;
    const std::size_t wanted = failing_ ? 1 : waiters_.size();
    while (connecting_ < wanted && open_ + connecting_ < size_) {
        ++connecting_;
        spawn(loop_, connect());
    }
}

Task<> Pool::connect() {
    PgConnection handle;
    Clock::duration roundTrip{};
    // Name lookups, TLS and SCRAM all block inside libpq, even in its asynchronous calls.
    const std::function<void()> open = [&] {
        handle = target_.connect();
        const auto started = Clock::now();
        // A pooler answers only once it has a session to spare.
        if (!target_.isPooler() && !ping(handle.get())) throw DatabaseError("the database does not answer");
        roundTrip = Clock::now() - started;
    };
    try {
        co_await offLoop(open);
        const auto life = target_.isPooler() ? Connection::Life::viaPooler : Connection::Life::pooled;
        idle_.push_back(std::make_unique<Connection>(loop_, std::move(handle), life, roundTrip));
        ++open_;
        failing_ = false;
    } catch (const std::exception& error) {
        if (!std::exchange(failing_, true)) spdlog::warn("Cannot open a database connection: {}", error.what());
        retryAt_ = Clock::now() + retryInterval;
    }
    --connecting_;
    if (failing_ && open_ == 0 && connecting_ == 0) {
        for (auto left = waiters_.size(); left > 0; --left) wake(*waiters_.front());
    }
    serveWaiters();
}

Task<> Pool::watchWaiters() {
    while (!waiters_.empty()) {
        co_await sleepFor(Connection::tick);
        const auto now = Clock::now();
        // Waking one waiter can add or serve others, so this goes by index. One that is missed waits another tick.
        for (std::size_t i = 0; i < waiters_.size();) {
            Waiter& waiter = *waiters_[i];
            if (open_ > 0 && connecting_ == 0) waiter.lastHope = now;
            if (waiter.giveUp(now) || now - waiter.lastHope > connectPatience) {
                wake(waiter);
            } else {
                ++i;
            }
        }
        serveWaiters();
    }
    watching_ = false;
}

}  // namespace howdah::host
