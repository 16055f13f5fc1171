#pragma once

#include "caller/services.hpp"
#include "http/client.hpp"
#include "http/server_settings.hpp"
#include "io/vigil.hpp"

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include <unordered_set>

namespace howdah::host {

/// One thread's clients and database connections. Nothing in it is shared with another.
class EventLoop {
public:
    EventLoop(const ServerSettings& settings, Backend& backend, std::size_t index);

    boost::asio::io_context& context() { return context_; }
    /// Returns once stop() has run its course.
    void run() { runVigilantly(context_); }

    /// Thread: any. The socket must belong to this loop's context.
    void adopt(Socket socket, std::size_t door);
    /// Thread: any. Lets running calls finish, within the shutdown timeout.
    void stop();

private:
    Task<> serve(Socket socket, std::size_t door);
    Task<> sweep();
    Task<> windDown();

    const ServerSettings& settings_;
    boost::asio::io_context context_{1};
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> running_{context_.get_executor()};
    Services services_;
    Client::Handler handler_;
    std::unordered_set<Client*> clients_;
    bool sweeping_ = false;
    bool closing_ = false;
};

}  // namespace howdah::host
