#include "app/assembly.hpp"

#include "app/supervision.hpp"
#include "plugins/loading.hpp"

namespace howdah::host {

Assembly::Assembly(IniSettings& settings)
    : target(targetFrom(settings)), auth(settings), catalog(settings), server(settings), extensions(settings) {
    loadPlugins(settings, extensions);
    settings.refuseUnread();
}

std::shared_ptr<const Snapshot> Assembly::loadOnce() const {
    BlockingConnection database(target);
    return loadSnapshot(database, catalog, extensions);
}

}  // namespace howdah::host
