#pragma once

#include "bus/envelope.hpp"
#include "bus/switchboard.hpp"
#include "db/blocking.hpp"

#include <boost/asio/io_context.hpp>

#include <atomic>
#include <thread>

namespace howdah::host {

/// Joins a switchboard to the database's LISTEN and NOTIFY, on a thread and a connection of its own.
class Link {
public:
    Link(const Target& target, Switchboard& switchboard);
    ~Link();

private:
    void enqueue(std::string message);
    void run(const std::stop_token& stop);
    void listen(const std::stop_token& stop);
    void send();
    void receive();

    const Target& target_;
    Switchboard& switchboard_;
    EnvelopeWriter writer_;
    EnvelopeReader reader_;

    /// The thread sleeps in it.
    boost::asio::io_context sleeper_{1};
    std::mutex mutex_;
    std::vector<std::string> outbox_;
    std::size_t outboxSize_ = 0;
    /// Set and cleared under the mutex.
    std::optional<BlockingConnection> database_;
    std::string lastProblem_;
    std::atomic<bool> hasTried_ = false;
    std::jthread thread_;
};

}  // namespace howdah::host
