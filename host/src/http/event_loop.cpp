#include "http/event_loop.hpp"

#include "http/dispatcher.hpp"
#include "io/measures.hpp"

namespace howdah::host {
namespace {

constexpr Clock::duration sweepInterval = 250ms;
/// How long a connection may be idle once there is no room for another.
constexpr Clock::duration crowdedIdle = 1s;
/// On an idle connection, a request may be on its way when the server is told to stop.
constexpr Clock::duration idleGrace = 200ms;

Share shareOf(const ServerSettings& settings, const AuthSettings& auth, std::size_t index) {
    const auto part = [&](std::size_t total) {
        return total / settings.threads + (index < total % settings.threads ? 1 : 0);
    };
    return {part(settings.poolSize), part(settings.poolSize + settings.mostWaiting),
            std::max<std::size_t>(1, part(auth.mostLogins))};
}

}  // namespace

EventLoop::EventLoop(const ServerSettings& settings, Backend& backend, std::size_t index)
    : settings_(settings),
      services_(context_.get_executor(), backend, shareOf(settings, backend.authority.settings, index)),
      handler_([this](Client& client) { return dispatch(client, services_, settings_); }) {}

void EventLoop::adopt(Socket socket, std::size_t door) {
    ++readings().clients;
    spawn(context_.get_executor(), serve(std::move(socket), door));
}

void EventLoop::stop() {
    spawn(context_.get_executor(), windDown());
}

Task<> EventLoop::serve(Socket socket, std::size_t door) {
    Client client(std::move(socket), *settings_.tls, settings_.limits, closing_);
    client.door = door;
    const auto forget = [this](Client* each) {
        clients_.erase(each);
        --readings().clients;
    };
    const std::unique_ptr<Client, decltype(forget)> listed(*clients_.insert(&client).first, forget);
    if (!std::exchange(sweeping_, true)) spawn(context_.get_executor(), sweep());
    co_await client.serve(handler_);
}

Task<> EventLoop::sweep() {
    while (!clients_.empty()) {
        co_await sleepFor(sweepInterval);
        const auto now = Clock::now();
        const auto idleBefore = settings_.isCrowded() ? now - crowdedIdle : Clock::time_point::min();
        for (Client* client : clients_) {
            client->sweep(now, idleBefore);
            if (client->bearer && services_.gate.authority.revocations.has(*client->bearer))
                client->stream().announceEnd();
        }
    }
    sweeping_ = false;
}

Task<> EventLoop::windDown() {
    closing_ = true;
    const auto started = Clock::now();
    while (!clients_.empty()) {
        co_await sleepFor(10ms);
        const auto now = Clock::now();
        for (Client* client : clients_) {
            client->sweep(now, now < started + idleGrace ? Clock::time_point::min() : never);
            client->stream().announceEnd();
            if (now >= started + settings_.shutdownTimeout) client->stream().shutDown();
        }
    }
    services_.close();
    running_.reset();
}

}  // namespace howdah::host
