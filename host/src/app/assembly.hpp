#pragma once

#include "auth/auth_settings.hpp"
#include "catalog/loader.hpp"
#include "config/ini_settings.hpp"
#include "db/databases.hpp"
#include "http/server_settings.hpp"
#include "plugins/extensions.hpp"

namespace howdah::host {

/// The settings, read and checked, and the plugins, started: what every command begins with.
struct Assembly {
    /// Throws StartupError.
    explicit Assembly(IniSettings& settings);

    /// The catalog as it is now. Throws DatabaseError.
    std::shared_ptr<const Snapshot> loadOnce() const;

    Databases databases;
    AuthSettings auth;
    CatalogSettings catalog;
    ServerSettings server;
    Extensions extensions;
};

}  // namespace howdah::host
