#pragma once

#include "io/clock.hpp"
#include "io/trace.hpp"
#include "net/site_policy.hpp"

#include <howdah/http.hpp>

#include <functional>

namespace howdah::host {

/// What is known about a request before its credentials are read.
struct Visit {
    const Request& request;
    const SitePolicy& sites;
    /// The client's, as far as it can be believed.
    std::string address;
    /// It came over TLS, to this server or to its proxy.
    bool secure;
    SitePolicy::Origin origin;
    const GiveUpTime& giveUp;
    const Trace& trace;
    /// The plugin that is asked to serve it, or the command.
    std::string_view surface;
    /// The path, if a surface has claimed it as its own.
    std::string_view resource;
    /// It is a command's own, so it is made as the configured role.
    bool local = false;
    /// Breaks the connection. Empty if there is none.
    std::function<void()> dropClient;

    std::string baseUrl() const { return sites.baseUrl(request, secure); }
};

}  // namespace howdah::host
