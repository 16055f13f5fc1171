#include "plugins/loading.hpp"

#include <howdah/text.hpp>

#include <dlfcn.h>
#include <spdlog/spdlog.h>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

namespace howdah::host {
namespace {

namespace fs = std::filesystem;

void checkRecord(HowdahVersion found) {
    found.cxxLibrary[sizeof found.cxxLibrary - 1] = '\0';

    const auto compare = [](std::string_view what, auto theirs, auto ours) {
        if (theirs == ours) return;
        throw StartupError(fmt::format("it was built with {} {}, but this host with {}. Build it again for this host.",
                                       what, theirs, ours));
    };
    const auto boostRelease = [](std::uint32_t number) {
        return fmt::format("{}.{}", number / 100000, number / 100 % 1000);
    };
    compare("plugin API", found.api, builtWith.api);
    compare("the C++ library", std::string_view(found.cxxLibrary), std::string_view(builtWith.cxxLibrary));
    compare("Boost", boostRelease(found.boost), boostRelease(builtWith.boost));
}

/// Reads the file itself, since loading a library already runs its constructors. It can have a record for each of its
/// object files.
void checkVersion(const fs::path& library) {
    std::ostringstream content;
    content << std::ifstream(library, std::ios::binary).rdbuf();
    const auto bytes = content.view();
    const std::string_view marker(builtWith.marker, sizeof builtWith.marker);
    std::size_t records = 0;
    for (auto at = bytes.find(marker); at < bytes.size() && bytes.size() - at >= sizeof(HowdahVersion);
         at = bytes.find(marker, at + 1)) {
        HowdahVersion found{};
        std::memcpy(&found, &bytes[at], sizeof found);
        checkRecord(found);
        ++records;
    }
    if (records == 0) throw StartupError("it is not a Howdah plugin, or cannot be read.");
}

void start(const std::string& name, const fs::path& file, Registry& registry) {
    try {
        checkVersion(file);
        // What it registers outlives this function, and so must its code.
        const auto mode = static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_NODELETE);
        const boost::dll::shared_library library(file.string(), mode);
        library.get<void(Registry&)>("howdah_plugin_start")(registry);
        spdlog::debug("Loaded the plugin {} from {}.", name, file.string());
    } catch (const std::exception& error) {
        throw StartupError(fmt::format("The plugin {} ({}) cannot start: {}", name, file.string(), error.what()));
    } catch (...) {
        throw StartupError(fmt::format("The plugin {} ({}) threw while starting.", name, file.string()));
    }
}

fs::path pluginFolder(Settings& settings) {
    auto folder = settings.path("plugins.path");
    if (!folder.empty()) return folder;
    return fs::path(boost::dll::program_location().string()).parent_path().parent_path() / "lib" / "howdah";
}

}  // namespace

void loadPlugins(IniSettings& settings, Extensions& extensions) {
    const auto folder = pluginFolder(settings);
    // The build lists the plugins that come with the host.
    const auto listed = words(HOWDAH_BUNDLED_PLUGINS);
    const std::vector<std::string> bundled(listed.begin(), listed.end());
    auto names = bundled;
    for (auto& name : settings.keys("plugins")) {
        if (name != "path" && std::ranges::count(bundled, name) == 0) names.push_back(std::move(name));
    }

    for (const auto& name : names) {
        const auto key = "plugins." + name;
        const auto file = folder / (name + ".so");
        const bool present = isWord(name, "_-") && fs::exists(file);
        if (!present && std::ranges::count(bundled, name) == 0) {
            settings.refuse(key, fmt::format("names no plugin, as there is no {}. The nearest is {}", file.string(),
                                             nearest(name, bundled)));
        }
        const bool on = settings.flag(key, true);
        extensions.plugins.push_back({name, !on ? "off" : (present ? "on" : "absent"), file});
        if (on && present) {
            start(name, file, extensions);
            continue;
        }
        if (on) spdlog::warn("The plugin {} is on, but there is no {}. Carrying on without it.", name, file.string());
        settings.ignoreSection(name);
    }
}

}  // namespace howdah::host
