#include "http/server_settings.hpp"

#include <howdah/text.hpp>

#include <algorithm>
#include <thread>

namespace howdah::host {
namespace {

/// PostgreSQL usually shares the machine, and a loop with fewer than four connections cannot keep one in reserve.
std::size_t usualThreads(std::size_t poolSize) {
    return std::max<std::size_t>(1, std::min<std::size_t>(std::thread::hardware_concurrency() / 2, poolSize / 4));
}

}  // namespace

ListenAddress::ListenAddress(Settings& settings) {
    const auto text = settings.text("server.listen", "127.0.0.1:8080");
    const auto colon = text.rfind(':');
    const auto name = lower(trim(std::string_view(text).substr(0, colon), "[]"));
    const auto number = parseCount(std::string_view(text).substr(colon + 1)).value_or(SIZE_MAX);
    host = name == "localhost" ? "127.0.0.1" : name;
    const auto address = parseAddress(host);
    if (number > 65535 || !address) {
        settings.refuse("server.listen", "must be an IP address and a port, such as 127.0.0.1:8080 or [::1]:8080");
    }
    port = static_cast<unsigned short>(number);
    loopback = address->isLoopback();
}

ServerSettings::ServerSettings(Settings& settings)
    : listen(settings),
      limits(settings),
      sites(settings, listen.loopback),
      proxies(settings),
      tls(std::make_unique<Tls>(settings)),
      poolSize(settings.count("database.pool_size", 16, 1, 10000)),
      threads(settings.count("server.threads", usualThreads(poolSize), 1, poolSize)),
      mostWaiting(settings.count("database.max_waiting", 2048, 0, 1000000)),
      shutdownTimeout(settings.duration("server.shutdown_timeout", 30s)) {
    if (!listen.loopback && !tls->context() && proxies.empty()) {
        settings.refuse("server.listen",
                        "reaches beyond this machine, where passwords and tokens need TLS. Set tls_certificate and "
                        "tls_key, or name the proxies that end TLS in trusted_proxies");
    }
}

}  // namespace howdah::host
