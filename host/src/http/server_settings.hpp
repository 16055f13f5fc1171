#pragma once

#include "http/limits.hpp"
#include "http/tls.hpp"
#include "net/listen_address.hpp"
#include "net/proxies.hpp"
#include "net/site_policy.hpp"

#include <string>

namespace howdah::host {

struct ServerSettings {
    /// Raises the process's limit of open files as far as it may.
    ServerSettings(Settings& settings, std::size_t databases, std::size_t logins);

    /// One more client would take a file descriptor that the server needs for itself.
    bool isCrowded() const;

    ListenAddress listen;
    Limits limits;
    SitePolicy sites;
    Proxies proxies;
    std::unique_ptr<Tls> tls;
    std::size_t poolSize;
    std::size_t threads;
    std::size_t mostWaiting;
    std::size_t mostClients;
    Clock::duration shutdownTimeout;
    bool logsRequests;
};

}  // namespace howdah::host
