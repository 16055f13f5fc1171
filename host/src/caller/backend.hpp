#pragma once

#include "auth/authority.hpp"
#include "bus/link.hpp"
#include "catalog/watcher.hpp"

namespace howdah::host {

/// What all event loops share. Its threads run for as long as it lives.
struct Backend {
    Backend(const Databases& targets, const AuthSettings& auth, const CatalogSettings& catalog, Extensions& added)
        : databases(targets),
          extensions(added),
          authority(auth, added.switchboard),
          link(targets.direct(), added.switchboard),
          watcher(targets, catalog, added) {}

    const Databases& databases;
    const Extensions& extensions;
    Authority authority;
    Link link;
    Watcher watcher;
};

}  // namespace howdah::host
