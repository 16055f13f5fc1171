#pragma once

#include "config/ini_settings.hpp"
#include "plugins/extensions.hpp"

namespace howdah::host {

/// Starts the plugins that `[plugins]` asks for. Their libraries stay loaded until the process ends.
/// Throws StartupError.
void loadPlugins(IniSettings& settings, Extensions& extensions);

}  // namespace howdah::host
