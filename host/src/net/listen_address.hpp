#pragma once

#include <howdah/settings.hpp>

namespace howdah::host {

struct ListenAddress {
    /// Throws StartupError.
    ListenAddress(Settings& settings, const std::string& setting);

    std::string key;
    /// Numeric.
    std::string host;
    unsigned short port = 0;
    bool loopback = false;
};

}  // namespace howdah::host
