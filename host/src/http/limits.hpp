#pragma once

#include "io/clock.hpp"

#include <howdah/settings.hpp>

namespace howdah::host {

/// What one client may ask of the server.
struct Limits {
    explicit Limits(Settings& settings)
        : headSize(settings.size("server.max_header_size", std::size_t{64} << 10U)),
          bodySize(settings.size("server.max_body_size", std::size_t{16} << 20U)),
          allBodies(settings.size("server.max_total_body_size", 16 * bodySize)),
          clientTimeout(settings.duration("server.client_timeout", 30s)),
          idleTimeout(settings.duration("server.idle_timeout", 120s)),
          compression(settings.flag("server.compression", true)) {}

    std::size_t headSize;
    std::size_t bodySize;
    /// Of all clients together.
    std::size_t allBodies;
    /// For a request to arrive, and for each part of a response to be taken.
    Clock::duration clientTimeout;
    Clock::duration idleTimeout;
    bool compression;
};

}  // namespace howdah::host
