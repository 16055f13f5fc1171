#pragma once

#include "catalog/other_databases.hpp"
#include "catalog/snapshot.hpp"
#include "plugins/extensions.hpp"

namespace howdah::host {

struct CatalogSettings {
    CatalogSettings(Settings& settings, const Databases& databases);

    DiscoveryFilter filter;
    Defaults defaults;
    bool bigNumbersAsStrings;
};

/// Builds a catalog from every source. Blocks, and throws DatabaseError. The settings must outlive the result.
std::shared_ptr<const Snapshot> loadSnapshot(BlockingConnection& database, OtherDatabases& others,
                                             const CatalogSettings& settings, const Extensions& extensions,
                                             const Snapshot* earlier = nullptr);

/// `place:line:column: cause Fix: fix`.
std::string describe(const Report::Finding& finding);

}  // namespace howdah::host
