#include "plugins/extensions.hpp"

#include <algorithm>

namespace howdah::host {

Extensions::Extensions(Settings& settings)
    : vocabulary(settings.list("annotations.ignore", Vocabulary::usuallyIgnored)), settings_(settings) {}

void Extensions::addSurface(std::unique_ptr<Surface> surface) {
    for (auto& path : surface->paths()) {
        if (std::ranges::count(reservedPaths, path) > 0) throw StartupError("the path " + path + " is taken.");
        reservedPaths.push_back(std::move(path));
    }
    surfaces.push_back(std::move(surface));
}

}  // namespace howdah::host
