#include "net/proxies.hpp"

#include <howdah/text.hpp>

#include <arpa/inet.h>

#include <algorithm>

namespace howdah::host {

using Poco::Net::IPAddress;

std::optional<IPAddress> parseAddress(std::string_view text) {
    // Poco's own parser takes "1" for an address, and refuses "::".
    const std::string terminated(text);
    in6_addr bytes{};
    if (inet_pton(AF_INET, terminated.c_str(), &bytes) == 1) return IPAddress(&bytes, sizeof(in_addr));
    if (inet_pton(AF_INET6, terminated.c_str(), &bytes) == 1) return IPAddress(&bytes, sizeof bytes);
    return std::nullopt;
}

Proxies::Proxies(Settings& settings) {
    for (const auto& entry : settings.list("server.trusted_proxies")) {
        const auto [host, prefix] = cut(entry, '/');
        const auto address = parseAddress(host);
        const std::size_t width = address ? address->length() * 8 : 0;
        const auto bits = host.size() == entry.size() ? width : parseCount(prefix).value_or(0);
        if (bits == 0 || bits > width) {
            settings.refuse("server.trusted_proxies",
                            "must list addresses or networks, such as 10.0.0.5 or 10.0.0.0/24");
        }
        const IPAddress mask(static_cast<unsigned>(bits), address->family());
        networks_.push_back({*address & mask, mask});
    }
}

bool Proxies::includes(std::string_view address) const {
    const auto parsed = networks_.empty() ? std::nullopt : parseAddress(address);
    return parsed && std::ranges::any_of(networks_, [&](const Network& network) {
               return parsed->family() == network.mask.family() && (*parsed & network.mask) == network.address;
           });
}

std::string Proxies::clientOf(const Request& request, const std::string& peer) const {
    if (!includes(peer)) return peer;
    std::vector<std::string_view> hops;
    for (const auto& field : request.headers) {
        if (!equalsIgnoringCase(field.name, "X-Forwarded-For")) continue;
        for (const auto hop : words(field.value)) hops.push_back(hop);
    }
    // Each proxy adds its own peer at the end. Whatever stands before the first stranger is that stranger's word.
    std::string client = peer;
    for (; !hops.empty() && includes(client) && parseAddress(hops.back()); hops.pop_back()) client = hops.back();
    return client;
}

}  // namespace howdah::host
