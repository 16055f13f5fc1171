#include "bus/link.hpp"

#include "values/to_literal.hpp"

#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>

namespace howdah::host {
namespace {

namespace asio = boost::asio;

constexpr std::string_view ownChannel = "howdah";
constexpr Clock::duration retryInterval = 500ms;
constexpr Clock::duration pingInterval = 1s;
constexpr std::size_t largestOutbox = std::size_t{16} << 20U;

}  // namespace

Link::Link(const Target& target, Switchboard& switchboard)
    : target_(target),
      switchboard_(switchboard),
      writer_(switchboard.key("bus")),
      reader_(switchboard.key("bus"), writer_.sender()) {
    if (!switchboard.clustered() && switchboard.channels().empty()) return;
    switchboard.sendTo([this](std::string message) { enqueue(std::move(message)); });
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
    // Or the first requests would find the cache off, and their subscriptions deaf.
    for (const auto until = Clock::now() + 1s; !hasTried_ && Clock::now() < until;) std::this_thread::sleep_for(1ms);
}

Link::~Link() {
    switchboard_.sendTo({});
    thread_.request_stop();
    sleeper_.stop();
    // This ends a query that is waiting on a stalled network.
    const std::lock_guard lock(mutex_);
    if (database_) shutdown(database_->socket(), SHUT_RDWR);
}

void Link::enqueue(std::string message) {
    const std::lock_guard lock(mutex_);
    if (!database_ || outboxSize_ > largestOutbox) return;
    if (outbox_.empty()) asio::post(sleeper_, [] {});
    outboxSize_ += message.size() + sizeof(std::string);
    outbox_.push_back(std::move(message));
}

void Link::run(const std::stop_token& stop) {
    const auto awake = asio::make_work_guard(sleeper_);
    while (!stop.stop_requested()) {
        try {
            listen(stop);
        } catch (const std::exception& error) {
            if (std::exchange(lastProblem_, error.what()) != error.what() && !stop.stop_requested()) {
                spdlog::warn("Cannot listen for notifications, and will keep trying: {}", error.what());
            }
        }
        switchboard_.setListening(false);
        hasTried_ = true;
        {
            const std::lock_guard lock(mutex_);
            database_.reset();
        }
        sleeper_.run_for(retryInterval);
    }
}

void Link::listen(const std::stop_token& stop) {
    {
        BlockingConnection connection(target_);
        const std::lock_guard lock(mutex_);
        database_.emplace(std::move(connection));
    }
    auto channels = switchboard_.channels();
    if (switchboard_.clustered()) channels.emplace_back(ownChannel);
    for (const auto& channel : channels) database_->script("listen " + enquote(channel, '"'));
    switchboard_.setListening(true);
    hasTried_ = true;
    lastProblem_.clear();

    asio::posix::stream_descriptor socket(sleeper_, dup(database_->socket()));
    while (!stop.stop_requested()) {
        send();
        socket.cancel();
        sleeper_.poll();
        socket.async_wait(asio::posix::stream_descriptor::wait_read, [](auto) {});
        receive();
        std::unique_lock lock(mutex_);
        const bool idle = outbox_.empty();
        lock.unlock();
        // Notifications must not be taken to be arriving over a network that has fallen silent.
        if (idle && sleeper_.run_one_for(pingInterval) == 0 && !stop.stop_requested() && !database_->answers())
            throw DatabaseError("the database has stopped answering");
    }
}

void Link::send() {
    std::unique_lock lock(mutex_);
    const auto messages = std::exchange(outbox_, {});
    outboxSize_ = 0;
    lock.unlock();

    std::vector<Literal> payloads;
    for (const auto& message : messages) {
        for (auto& piece : writer_.wrap(message, std::time(nullptr))) payloads.emplace_back(std::move(piece));
    }
    if (payloads.empty()) return;
    database_->query("select count(pg_notify($1, piece)) from unnest($2::text[]) piece",
                     {std::string(ownChannel), arrayLiteral(payloads)});
}

void Link::receive() {
    while (const auto notification = database_->nextNotification()) {
        if (notification->relname != ownChannel) {
            switchboard_.notify(notification->relname, notification->extra);
        } else if (const auto message = reader_.take(notification->extra, std::time(nullptr))) {
            switchboard_.receive(*message);
        }
    }
}

}  // namespace howdah::host
