#include "io/spawn.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/post.hpp>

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

}  // namespace howdah::host
