#pragma once

#include <howdah/caller.hpp>
#include <howdah/settings.hpp>

#include <map>

namespace howdah::limits {

struct Policy {
    /// In a window, which opens with a caller's first call. Zero for any number.
    std::size_t calls = 0;
    std::chrono::microseconds window{};
    /// At once. Zero for any number.
    std::size_t concurrent = 0;
    /// One budget for all callers together.
    bool shared = false;
};

/// Reads `100/1m` or `5/second`.
std::optional<Policy> parseLimit(std::string_view text);

/// Those of `[limits]`, by name. Throws StartupError.
std::map<std::string, Policy> readPolicies(Settings& settings);

/// Whose budget a call comes out of. An anonymous caller is their address, or their IPv6 network.
std::string payerOf(const Caller& caller, std::string_view address);

}  // namespace howdah::limits
