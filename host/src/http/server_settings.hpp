#pragma once

#include "http/limits.hpp"
#include "http/tls.hpp"
#include "net/listen_address.hpp"
#include "net/proxies.hpp"
#include "net/site_policy.hpp"

#include <string>

namespace howdah::host {

struct ServerSettings {
    explicit ServerSettings(Settings& settings);

    ListenAddress listen;
    Limits limits;
    SitePolicy sites;
    Proxies proxies;
    std::unique_ptr<Tls> tls;
    std::size_t poolSize;
    std::size_t threads;
    std::size_t mostWaiting;
    Clock::duration shutdownTimeout;
    bool logsRequests;
};

}  // namespace howdah::host
