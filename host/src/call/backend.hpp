#pragma once

#include "auth/authority.hpp"
#include "bus/link.hpp"
#include "catalog/watcher.hpp"

namespace howdah::host {

/// What all event loops share. Its threads run for as long as it lives.
struct Backend {
    Backend(const Target& database, const AuthSettings& auth, const CatalogSettings& catalog, Extensions& extensions)
        : target(database),
          authority(auth, extensions.switchboard),
          link(database, extensions.switchboard),
          watcher(database, catalog, extensions) {}

    const Target& target;
    Authority authority;
    Link link;
    Watcher watcher;
};

}  // namespace howdah::host
