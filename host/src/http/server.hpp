#pragma once

#include "caller/services.hpp"
#include "http/server_settings.hpp"

namespace howdah::host {

/// Listens and serves until SIGTERM or SIGINT, then lets running calls finish. Throws StartupError.
void runServer(const ServerSettings& settings, Backend& backend);

}  // namespace howdah::host
