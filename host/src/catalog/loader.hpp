#pragma once

#include "catalog/discovery.hpp"
#include "catalog/snapshot.hpp"
#include "plugins/extensions.hpp"

namespace howdah::host {

struct CatalogSettings {
    explicit CatalogSettings(Settings& settings);

    DiscoveryFilter filter;
    Defaults defaults;
    bool bigNumbersAsStrings;
};

/// Builds a catalog from every source. Blocks, and throws DatabaseError. The settings must outlive the result.
std::shared_ptr<const Snapshot> loadSnapshot(BlockingConnection& database, const CatalogSettings& settings,
                                             const Extensions& extensions, const Snapshot* earlier = nullptr);

/// `place:line:column: cause Fix: fix`.
std::string describe(const Report::Finding& finding);

}  // namespace howdah::host
