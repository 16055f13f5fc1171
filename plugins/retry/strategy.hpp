#pragma once

#include <howdah/interceptor.hpp>
#include <howdah/settings.hpp>

#include <map>

namespace howdah::retry {

struct Strategy {
    /// Before each further try.
    std::vector<std::chrono::microseconds> delays;
    /// SQLSTATEs, or their classes.
    std::vector<std::string> codes;

    bool covers(const Error& error) const;
};

/// The stock ones and those of `[retry]`, by name. Throws StartupError.
std::map<std::string, Strategy> readStrategies(Settings& settings);

}  // namespace howdah::retry
