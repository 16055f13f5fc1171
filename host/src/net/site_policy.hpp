#pragma once

#include <howdah/http.hpp>
#include <howdah/settings.hpp>

#include <string>
#include <vector>

namespace howdah::host {

/// Tells the requests that another site's page has made a browser send.
class SitePolicy {
public:
    enum class Origin {
        /// No browser, this server's own pages, or a site that the operator allows.
        trusted,
        /// Another server on this machine.
        local,
        foreign,
    };

    SitePolicy(Settings& settings, bool listensOnLoopback);

    /// Whether Host is a name that this server is known by.
    bool knowsHost(const Request& request) const;
    /// Whether Host is a name that a stranger's DNS could have pointed here.
    bool mayBeRebound(const Request& request) const;
    Origin originOf(const Request& request) const;
    /// The server's own URL, without a slash at the end.
    std::string baseUrl(const Request& request, bool secure) const;
    bool allowsOrigins() const { return !origins_.empty(); }
    bool allowsOrigin(std::string_view origin) const;

private:
    std::vector<std::string> hosts_;
    std::vector<std::string> origins_;
    std::string publicUrl_;
    bool loopback_;
};

}  // namespace howdah::host
