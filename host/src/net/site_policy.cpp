#include "net/site_policy.hpp"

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

bool isOrigin(std::string_view text) {
    const auto scheme = text.find("://");
    return scheme != std::string_view::npos && isWord(text.substr(scheme + 3), "-.:[]");
}

bool lists(const std::vector<std::string>& names, std::string_view name) {
    return std::ranges::any_of(names, [&](const auto& each) { return equalsIgnoringCase(each, name); });
}

}  // namespace

SitePolicy::SitePolicy(Settings& settings, bool listensOnLoopback)
    : publicUrl_(trim(settings.text("server.public_url"), "/")), loopback_(listensOnLoopback) {
    for (const auto& host : settings.list("server.allowed_hosts")) hosts_.emplace_back(withoutPort(host));
    for (const auto& origin : settings.list("server.allowed_origins")) {
        if (!isOrigin(origins_.emplace_back(trim(origin, "/")))) {
            settings.refuse("server.allowed_origins", "must list whole origins, such as https://app.example.com");
        }
    }
    if (publicUrl_.empty()) return;
    if (!isOrigin(publicUrl_))
        settings.refuse("server.public_url", "must be an origin, such as https://api.example.com");
    hosts_.emplace_back(withoutPort(std::string_view(publicUrl_).substr(publicUrl_.find("://") + 3)));
}

std::string SitePolicy::baseUrl(const Request& request, bool secure) const {
    if (!publicUrl_.empty()) return publicUrl_;
    const auto host = request.header("Host").value_or("");
    return (secure ? "https://" : "http://") + std::string(isWord(host, "-.:[]") ? host : "localhost");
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
    if (allowsOrigin(*origin) || equalsIgnoringCase(*origin, publicUrl_)) return Origin::trusted;
    const auto scheme = origin->find("://");
    if (scheme == std::string_view::npos) return Origin::foreign;
    const auto authority = origin->substr(scheme + 3);
    if (equalsIgnoringCase(authority, request.header("Host").value_or("")) && !mayBeRebound(request))
        return Origin::trusted;
    return loopback_ && isLoopback(withoutPort(authority)) ? Origin::local : Origin::foreign;
}

}  // namespace howdah::host
