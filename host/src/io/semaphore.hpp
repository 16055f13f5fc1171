#pragma once

#include "io/clock.hpp"

#include <howdah/handle.hpp>
#include <howdah/task.hpp>

#include <boost/asio/steady_timer.hpp>

#include <list>

namespace howdah::host {

/// Bounds how many coroutines of one event loop do a thing at once. They get their turns in the order of asking.
class Semaphore {
    static void release(Semaphore* semaphore);

public:
    using Turn = Handle<Semaphore, release>;

    Semaphore(std::size_t turns, std::size_t mostWaiting) : free_(turns), mostWaiting_(mostWaiting) {}

    /// Empty if too many are waiting already, or if the wait is too long.
    Task<Turn> acquire(Clock::duration patience);

private:
    struct Waiter {
        boost::asio::steady_timer timer;
        bool served = false;
    };

    std::size_t free_;
    std::size_t mostWaiting_;
    std::list<Waiter*> waiters_;
};

}  // namespace howdah::host
