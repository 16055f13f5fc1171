#include "http/event_loop.hpp"

#include "http/dispatcher.hpp"

namespace howdah::host {
namespace {

constexpr Clock::duration sweepInterval = 250ms;
/// On an idle connection, a request may be on its way when the server is told to stop.
constexpr Clock::duration idleGrace = 200ms;

std::size_t shareOf(std::size_t total, std::size_t index, std::size_t loops) {
    return total / loops + (index < total % loops ? 1 : 0);
}

}  // namespace

EventLoop::EventLoop(const ServerSettings& settings, const Backend& backend, std::size_t index)
    : settings_(settings),
      executor_(context_.get_executor(), backend.target, shareOf(settings.poolSize, index, settings.threads),
                shareOf(settings.poolSize + settings.mostWaiting, index, settings.threads)),
      gate_(backend.authority,
            std::max<std::size_t>(1, shareOf(backend.authority.settings.mostLogins, index, settings.threads))),
      services_{executor_, backend.watcher, gate_, backend.target},
      handler_([this](Client& client) { return dispatch(client, services_, settings_); }) {}

void EventLoop::adopt(Socket socket) {
    spawn(context_.get_executor(), serve(std::move(socket)));
}

void EventLoop::stop() {
    spawn(context_.get_executor(), windDown());
}

Task<> EventLoop::serve(Socket socket) {
    Client client(std::move(socket), *settings_.tls, settings_.limits, closing_);
    const auto forget = [this](Client* each) { clients_.erase(each); };
    const std::unique_ptr<Client, decltype(forget)> listed(*clients_.insert(&client).first, forget);
    if (!std::exchange(sweeping_, true)) spawn(context_.get_executor(), sweep());
    co_await client.serve(handler_);
}

Task<> EventLoop::sweep() {
    while (!clients_.empty()) {
        co_await sleepFor(sweepInterval);
        const auto now = Clock::now();
        for (Client* client : clients_) client->sweep(now, never);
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
            client->sweep(now, started + idleGrace);
            if (now >= started + settings_.shutdownTimeout) client->stream().shutDown();
        }
    }
    executor_.close();
    running_.reset();
}

}  // namespace howdah::host
