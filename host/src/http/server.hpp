#pragma once

#include "catalog/watcher.hpp"
#include "http/server_settings.hpp"

namespace howdah::host {

/// Listens and serves until SIGTERM or SIGINT, then lets running calls finish. Throws StartupError.
void runServer(const ServerSettings& settings, const Target& target, Watcher& watcher);

}  // namespace howdah::host
