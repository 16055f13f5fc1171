#pragma once

#include <howdah/settings.hpp>

namespace howdah::host {

/// Logs to standard error, one line for each message, whatever text is in it.
void startLog(Settings& settings);

}  // namespace howdah::host
