#include "http/server.hpp"

#include "http/event_loop.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>

#include <deque>
#include <thread>

namespace howdah::host {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

/// Deals connections out to the event loops. It runs on the first.
class Listener {
public:
    Listener(const ListenAddress& address, std::size_t door, const ServerSettings& settings,
             std::deque<EventLoop>& loops)
        : settings_(settings), door_(door), loops_(loops), acceptor_(loops.front().context()) {
        const auto shown = address.host.find(':') == std::string::npos ? address.host : "[" + address.host + "]";
        try {
            acceptor_ = tcp::acceptor(loops.front().context(), {asio::ip::make_address(address.host), address.port});
            acceptor_.non_blocking(true);
        } catch (const boost::system::system_error& error) {
            throw StartupError(fmt::format("Cannot listen on {}:{}: {}. Free the port, or change {}.", shown,
                                           address.port, error.code().message(), address.key));
        }
        spdlog::info("{} {}://{}:{}", door == 0 ? "Listening on" : address.key + " is",
                     settings.tls->context() ? "https" : "http", shown, acceptor_.local_endpoint().port());
    }

    Task<> run() {
        Clock::time_point nextWarning;
        while (acceptor_.is_open()) {
            error_code error = acceptWaiting();
            const bool failed = error != asio::error::would_block;
            if (failed && Clock::now() >= nextWarning) {
                spdlog::warn("Cannot accept a connection, and will keep trying: {}", error.message());
                nextWarning = Clock::now() + 1min;
            }
            if (failed) {
                co_await sleepFor(50ms);
            } else {
                co_await acceptor_.async_wait(tcp::acceptor::wait_read,
                                              asio::redirect_error(asio::use_awaitable, error));
            }
        }
    }

    /// The connections that the kernel has taken already are still served.
    void close() {
        acceptWaiting();
        acceptor_.close();
    }

private:
    error_code acceptWaiting() {
        for (error_code error;; next_ = (next_ + 1) % loops_.size()) {
            if (settings_.isCrowded()) return asio::error::no_descriptors;
            Socket socket = acceptor_.accept(loops_[next_].context(), error);
            if (error) return error;
            loops_[next_].adopt(std::move(socket), door_);
        }
    }

    const ServerSettings& settings_;
    std::size_t door_;
    std::deque<EventLoop>& loops_;
    tcp::acceptor acceptor_;
    std::size_t next_ = 0;
};

Task<> obeySignals(asio::signal_set& signals, std::deque<Listener>& listeners, std::deque<EventLoop>& loops,
                   Watcher& watcher, Tls& tls) {
    while (true) {
        const int signal = co_await signals.async_wait(asio::use_awaitable);
        if (signal != SIGHUP) break;
        tls.reload();
        spdlog::info("Reloading.");
        watcher.reload();
    }
    spdlog::info("Stopping once the running calls have finished.");
    for (auto& listener : listeners) listener.close();
    for (auto& loop : loops) loop.stop();
}

}  // namespace

void runServer(const ServerSettings& settings, Backend& backend) {
    std::deque<EventLoop> loops;
    for (std::size_t i = 0; i < settings.threads; ++i) loops.emplace_back(settings, backend, i);
    auto& first = loops.front().context();
    asio::signal_set signals(first, SIGTERM, SIGINT, SIGHUP);
    std::deque<Listener> listeners;
    auto addresses = backend.extensions.listeners;
    addresses.insert(addresses.begin(), settings.listen);
    for (const auto& address : addresses) listeners.emplace_back(address, listeners.size(), settings, loops);
    for (auto& listener : listeners) spawn(first.get_executor(), listener.run());
    spawn(first.get_executor(), obeySignals(signals, listeners, loops, backend.watcher, *settings.tls));

    std::vector<std::jthread> threads;
    for (std::size_t i = 1; i < loops.size(); ++i) threads.emplace_back([&loop = loops[i]] { loop.run(); });
    loops.front().run();
    threads.clear();
    // A second signal must not turn a clean stop into a kill.
    signals.clear();
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) std::signal(signal, SIG_IGN);
}

}  // namespace howdah::host
