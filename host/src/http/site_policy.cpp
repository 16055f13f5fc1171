#include "http/site_policy.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::host {
namespace {

std::string_view withoutPort(std::string_view authority) {
    return authority.starts_with('[') ? authority.substr(0, authority.find(']') + 1) : cut(authority, ':').first;
}

std::string_view hostOf(const Request& request) {
    return withoutPort(request.header("Host").value_or("localhost"));
}

bool isAddress(std::string_view host) {
    return host.starts_with('[') || std::ranges::all_of(host, [](char c) { return isDigit(c) || c == '.'; });
}

bool isLoopback(std::string_view host) {
    return (host.starts_with("127.") && isAddress(host)) || host == "[::1]" || equalsIgnoringCase(host, "localhost");
}

bool lists(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::any_of(names, [&](const auto& each) { return equalsIgnoringCase(each, name); });
}

}  // namespace

SitePolicy::SitePolicy(Settings& settings, bool listensOnLoopback) : loopback_(listensOnLoopback) {
    for (const auto& host : settings.list("server.allowed_hosts")) hosts_.emplace_back(withoutPort(host));
    for (const auto& origin : settings.list("server.allowed_origins")) {
        const auto& kept = origins_.emplace_back(trim(origin, "/"));
        const auto scheme = kept.find("://");
        if (scheme == std::string::npos || kept.find_first_of("/*", scheme + 3) != std::string::npos) {
            settings.refuse("server.allowed_origins", "must list whole origins, such as https://app.example.com");
        }
    }
}

bool SitePolicy::knowsHost(const Request& request) const {
    const auto host = hostOf(request);
    return isLoopback(host) || lists(hosts_, host) || (!loopback_ && hosts_.empty());
}

bool SitePolicy::mayBeRebound(const Request& request) const {
    const auto host = hostOf(request);
    return !isAddress(host) && host.find('.') != std::string_view::npos && !knowsHost(request);
}

bool SitePolicy::allowsOrigin(std::string_view origin) const {
    return lists(origins_, origin);
}

SitePolicy::Origin SitePolicy::originOf(const Request& request) const {
    const auto origin = request.header("Origin");
    if (!origin) {
        // Browsers leave Origin out of plain GETs, such as a link's or an image's.
        const auto site = request.header("Sec-Fetch-Site");
        return site == "cross-site" || site == "same-site" ? Origin::foreign : Origin::trusted;
    }
    if (allowsOrigin(*origin)) return Origin::trusted;
    const auto scheme = origin->find("://");
    if (scheme == std::string_view::npos) return Origin::foreign;
    const auto authority = origin->substr(scheme + 3);
    if (equalsIgnoringCase(authority, request.header("Host").value_or("")) && !mayBeRebound(request))
        return Origin::trusted;
    return loopback_ && isLoopback(withoutPort(authority)) ? Origin::local : Origin::foreign;
}

}  // namespace howdah::host
