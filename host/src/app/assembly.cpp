#include "app/assembly.hpp"

#include "app/supervision.hpp"
#include "plugins/loading.hpp"

#include <spdlog/spdlog.h>

namespace howdah::host {

Assembly::Assembly(IniSettings& settings)
    : databases(settings, supervisorConnection()),
      auth(settings),
      catalog(settings, databases),
      server(settings, databases.all().size(), auth.mostLogins),
      extensions(settings) {
    loadPlugins(settings, extensions);
    settings.refuseUnread();
    if (databases.direct().catalogOnly())
        spdlog::info("The pool has no role of its own, so only PostgreSQL logins are served.");
}

std::shared_ptr<const Snapshot> Assembly::loadOnce() const {
    BlockingConnection database(databases.direct());
    OtherDatabases others(databases);
    return loadSnapshot(database, others, catalog, extensions);
}

}  // namespace howdah::host
