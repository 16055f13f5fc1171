#pragma once

#include "db/admission.hpp"
#include "db/connection.hpp"
#include "db/target.hpp"
#include "io/spawn.hpp"

#include <deque>
#include <functional>
#include <memory>
#include <vector>

namespace howdah::host {

/// One event loop's connections. They are opened on demand, and handed out in the order of asking.
class Pool {
public:
    enum class Use {
        /// For a batch of quick calls, which may take the connection that is kept in reserve.
        shared,
        exclusive,
    };

    /// A borrowed connection. It is closed on return unless it is reusable.
    class Lease {
    public:
        Lease() = default;
        Lease(Lease&&) = default;
        Lease& operator=(Lease&&) = delete;
        ~Lease() { release(); }

        explicit operator bool() const { return connection_ != nullptr; }
        Connection& operator*() const { return *connection_; }
        /// Makes a shared lease exclusive, if that leaves the reserve alone.
        bool makeExclusive();
        void release();

    private:
        friend Pool;
        Pool* pool_ = nullptr;
        std::unique_ptr<Connection> connection_;
        Use use_ = Use::shared;
    };

    Pool(LoopExecutor loop, const Target& target, std::size_t size);

    /// Gives an empty lease if the database is unreachable, or once `giveUp`, asked on every tick, says so.
    Task<Lease> acquire(Use use, const std::function<bool(Clock::time_point)>& giveUp);
    std::size_t size() const { return size_; }
    Backlog backlog(Clock::time_point now) const;
    /// From now on no connection is kept.
    void close();

private:
    struct Waiter;

    bool mayLend(Use use) const { return use == Use::shared || exclusive_ < exclusiveLimit_; }
    void closeIdle();
    bool lend(Use use, Lease& lease);
    Waiter* nextWaiter() const;
    void wake(Waiter& waiter);
    void serveWaiters();
    void grow();
    Task<> await(Use use, const std::function<bool(Clock::time_point)>& giveUp, Lease& lease);
    Task<> connect();
    Task<> watchWaiters();

    LoopExecutor loop_;
    const Target& target_;
    std::size_t size_;
    std::size_t exclusiveLimit_;
    std::vector<std::unique_ptr<Connection>> idle_;
    std::deque<Waiter*> waiters_;
    std::size_t sharedWaiters_ = 0;
    std::size_t open_ = 0;
    std::size_t connecting_ = 0;
    std::size_t exclusive_ = 0;
    /// How many waiters have been given a connection.
    std::size_t served_ = 0;
    /// No connection is tried before this.
    Clock::time_point retryAt_;
    bool failing_ = false;
    bool closed_ = false;
    bool serving_ = false;
    bool watching_ = false;
};

}  // namespace howdah::host
