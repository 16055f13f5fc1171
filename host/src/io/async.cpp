#include "io/async.hpp"

#include "io/signal.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include <thread>

namespace howdah::host {

namespace asio = boost::asio;

namespace {

void logFailure(const std::exception_ptr& failure) {
    try {
        if (failure) std::rethrow_exception(failure);
    } catch (const std::exception& error) {
        spdlog::error("A background task failed: {}", error.what());
    }
}

}  // namespace

void spawn(const LoopExecutor& loop, Task<> task) {
    asio::post(loop, [loop, task = std::move(task)]() mutable { asio::co_spawn(loop, std::move(task), logFailure); });
}

Task<> sleepFor(Clock::duration length) {
    asio::steady_timer timer(co_await asio::this_coro::executor, length);
    co_await timer.async_wait(asio::use_awaitable);
}

Task<> offLoop(const std::function<void()>& work) {
    const LoopExecutor loop =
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

}  // namespace howdah::host
