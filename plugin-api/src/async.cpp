#include <howdah/async.hpp>
#include <howdah/signal.hpp>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <howdah/mailbox.hpp>

#include <thread>

namespace howdah {

namespace asio = boost::asio;

Task<> sleepFor(std::chrono::steady_clock::duration length) {
    asio::steady_timer timer(co_await asio::this_coro::executor, length);
    co_await timer.async_wait(asio::use_awaitable);
}

Task<> sleepFor(std::chrono::steady_clock::duration length, std::stop_token stop) {
    Mailbox alarm(co_await asio::this_coro::executor);
    const std::stop_callback onStop(stop, [&] { alarm.close(); });
    co_await alarm.take(length);
}

Task<> offLoop(const std::function<void()>& work) {
    const asio::any_io_executor loop =
        asio::prefer(co_await asio::this_coro::executor, asio::execution::outstanding_work_t::tracked);
    Signal finished;
    std::exception_ptr failure;
    const std::jthread thread([&] {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        asio::post(loop, [&] { finished.notify(); });
    });
    co_await finished.wait();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace howdah
