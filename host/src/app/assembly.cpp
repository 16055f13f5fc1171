#include "app/assembly.hpp"

#include "plugins/loading.hpp"

namespace howdah::host {
namespace {

Target targetFrom(Settings& settings) {
    try {
        return Target(settings.text("database.url"));
    } catch (const std::invalid_argument&) {
        settings.refuse("database.url", "must be a libpq connection string, such as postgresql://app@localhost/shop");
    }
}

}  // namespace

Assembly::Assembly(IniSettings& settings)
    : target(targetFrom(settings)), auth(settings), catalog(settings), server(settings), extensions(settings) {
    loadPlugins(settings, extensions);
    settings.refuseUnread();
}

}  // namespace howdah::host
