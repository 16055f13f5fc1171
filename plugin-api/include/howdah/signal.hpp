#pragma once

#include <howdah/task.hpp>

#include <boost/asio/use_awaitable.hpp>

#include <optional>

namespace howdah {

/// Wakes one coroutine of the same event loop. A notification with no waiter is lost, so wait in a loop on a condition.
class Signal {
public:
    Task<> wait() {
        return boost::asio::async_initiate<const Token&, void()>(
            [this](Handler handler) { waiter_.emplace(std::move(handler)); }, boost::asio::use_awaitable);
    }

    /// The waiter runs inside this call, which spares a trip through the loop. It may destroy the signal.
    void notify() {
        if (!waiter_) return;
        Handler waiter = std::move(*waiter_);
        waiter_.reset();
        waiter();
    }

private:
    using Token = boost::asio::use_awaitable_t<>;
    using Handler = boost::asio::async_result<Token, void()>::handler_type;

    std::optional<Handler> waiter_;
};

}  // namespace howdah
