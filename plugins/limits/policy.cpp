#include "policy.hpp"

#include <howdah/text.hpp>

#include <arpa/inet.h>

#include <array>

namespace howdah::limits {

std::optional<Policy> parseLimit(std::string_view text) {
    const auto [count, period] = cut(text, '/');
    const auto length = trim(period);
    const auto calls = parseCount(trim(count)).value_or(0);
    const auto window = parseDuration((!length.empty() && isLetter(length.front()) ? "1" : "") + std::string(length));
    if (calls == 0 || !window || window->count() == 0) return std::nullopt;
    return Policy{calls, *window};
}

std::map<std::string, Policy> readPolicies(Settings& settings) {
    std::map<std::string, Policy> policies;
    for (const auto& name : settings.groups("limits")) {
        const auto key = "limits." + name;
        const auto limit = settings.find(key + ".limit");
        auto policy = limit ? parseLimit(*limit) : Policy();
        if (!policy) settings.refuse(key + ".limit", "must be a number of calls and a period, such as 100/1m");
        policy->concurrent = settings.count(key + ".concurrent", 0, 1, SIZE_MAX);
        policy->shared = settings.choice(key + ".per", {"caller", "server"}) == "server";
        policies[name] = *policy;
    }
    return policies;
}

std::string payerOf(const Caller& caller, std::string_view address) {
    if (caller.signedIn()) return caller.key();
    std::array<char, sizeof(in6_addr)> bytes{};
    if (inet_pton(AF_INET6, std::string(address).c_str(), bytes.data()) != 1) return "at " + std::string(address);
    // An IPv4 address in IPv6's form has all of its meaning at the end.
    const std::string_view whole(bytes.data(), bytes.size());
    return "in " + std::string(whole.starts_with(std::string(8, '\0')) ? whole : whole.substr(0, 8));
}

}  // namespace howdah::limits
