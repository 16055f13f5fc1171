#include "http/server_settings.hpp"

#include "io/measures.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <thread>

namespace howdah::host {
namespace {

/// A call can use only its own loop's connections and logins, so each loop needs enough of them.
std::size_t usualThreads(std::size_t poolSize, std::size_t logins) {
    return std::max<std::size_t>(
        1, std::min<std::size_t>({std::thread::hardware_concurrency(), poolSize / 8, logins / 4}));
}

std::size_t roomForClients(std::size_t databaseConnections) {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    const std::size_t files = setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
    // A connection takes two descriptors, and one more while it is cancelled.
    return files - std::min(files * 3 / 4, 64 + 3 * databaseConnections);
}

}  // namespace

ServerSettings::ServerSettings(Settings& settings, std::size_t databases, std::size_t logins)
    : listen(settings, "server.listen"),
      limits(settings),
      sites(settings, listen.loopback),
      proxies(settings),
      tls(std::make_unique<Tls>(settings)),
      poolSize(settings.count("database.pool_size", 16, 1, 10000)),
      threads(settings.count("server.threads", usualThreads(poolSize, logins), 1, poolSize)),
      mostWaiting(settings.count("database.max_waiting", 2048, 0, 1000000)),
      mostClients(roomForClients(databases * (poolSize + logins))),
      shutdownTimeout(settings.duration("server.shutdown_timeout", 30s)),
      logsRequests(settings.flag("log.requests", false)) {
    if (!listen.loopback && !tls->context() && proxies.empty()) {
        settings.refuse("server.listen",
                        "reaches beyond this machine, where passwords and tokens need TLS. Set tls_certificate and "
                        "tls_key, or name the proxies that end TLS in trusted_proxies");
    }
}

bool ServerSettings::isCrowded() const {
    return static_cast<std::size_t>(readings().clients) >= mostClients;
}

}  // namespace howdah::host
