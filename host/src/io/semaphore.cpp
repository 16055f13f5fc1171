#include "io/semaphore.hpp"

#include <boost/asio/redirect_error.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace howdah::host {

namespace asio = boost::asio;

Task<Semaphore::Turn> Semaphore::acquire(Clock::duration patience) {
    if (free_ > 0) {
        --free_;
        co_return Turn(this);
    }
    if (waiters_.size() >= mostWaiting_) co_return Turn();
    const auto loop = co_await asio::this_coro::executor;
    Waiter waiter{asio::steady_timer(loop, patience)};
    const auto place = waiters_.insert(waiters_.end(), &waiter);
    boost::system::error_code cancelled;
    co_await waiter.timer.async_wait(asio::redirect_error(asio::use_awaitable, cancelled));
    if (!waiter.served) waiters_.erase(place);
    co_return Turn(waiter.served ? this : nullptr);
}

void Semaphore::release(Semaphore* semaphore) {
    if (semaphore->waiters_.empty()) {
        ++semaphore->free_;
        return;
    }
    Waiter* next = semaphore->waiters_.front();
    semaphore->waiters_.pop_front();
    next->served = true;
    next->timer.cancel();
}

}  // namespace howdah::host
