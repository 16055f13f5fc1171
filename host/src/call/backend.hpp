#pragma once

#include "auth/authority.hpp"
#include "bus/link.hpp"
#include "catalog/watcher.hpp"

namespace howdah::host {

/// What all event loops share. Its threads run for as long as it lives.
struct Backend {
    Backend(const Databases& targets, const AuthSettings& auth, const CatalogSettings& catalog, Extensions& extensions)
        : databases(targets),
          authority(auth, extensions.switchboard),
          link(targets.direct(), extensions.switchboard),
          watcher(targets, catalog, extensions) {}

    const Databases& databases;
    Authority authority;
    Link link;
    Watcher watcher;
};

}  // namespace howdah::host
