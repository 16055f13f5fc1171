#include <howdah/mailbox.hpp>

#include <boost/asio/post.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <mutex>

namespace howdah {

namespace asio = boost::asio;

constexpr std::size_t burstFactor = 4;

/// A wake-up on its way shares this, as it may arrive after the mailbox is gone.
struct Mailbox::Shared {
    Shared(const asio::any_io_executor& loop, std::size_t most) : timer(loop), capacity(most) {}

    asio::steady_timer timer;
    std::size_t capacity;
    std::mutex mutex;
    Delivery waiting;
    std::size_t bytes = 0;
    bool taking = false;
    bool asleep = false;
};

Mailbox::Mailbox(const asio::any_io_executor& loop, std::size_t capacity)
    : shared_(std::make_shared<Shared>(loop, capacity)) {}

void Mailbox::post(std::string message) {
    const std::lock_guard lock(shared_->mutex);
    if (shared_->waiting.state != State::open) return;
    // An owner that is waiting for its turn on the loop is not slow, however large the burst.
    if (shared_->bytes / (shared_->taking ? burstFactor : 1) > shared_->capacity) {
        shared_->waiting = {{}, State::overflowed};
    } else {
        shared_->bytes += message.size() + sizeof(std::string);
        shared_->waiting.messages.push_back(std::move(message));
    }
    wake();
}

void Mailbox::close() {
    const std::lock_guard lock(shared_->mutex);
    if (shared_->waiting.state == State::open) shared_->waiting.state = State::closed;
    wake();
}

void Mailbox::wake() {
    if (!std::exchange(shared_->asleep, false)) return;
    asio::post(shared_->timer.get_executor(), [shared = shared_] { shared->timer.cancel(); });
}

Task<Mailbox::Delivery> Mailbox::take(std::chrono::steady_clock::duration patience) {
    Shared& shared = *shared_;
    shared.timer.expires_after(patience);
    std::unique_lock lock(shared.mutex);
    for (bool due = false; !due && shared.waiting.messages.empty() && shared.waiting.state == State::open;) {
        shared.asleep = shared.taking = true;
        lock.unlock();
        boost::system::error_code woken;
        co_await shared.timer.async_wait(asio::redirect_error(asio::use_awaitable, woken));
        due = !woken;
        lock.lock();
    }
    shared.asleep = shared.taking = false;
    shared.bytes = 0;
    co_return Delivery{std::exchange(shared.waiting.messages, {}), shared.waiting.state};
}

}  // namespace howdah
