#pragma once

#include <howdah/settings.hpp>

#include "db/target.hpp"

namespace howdah::host {

/// Where the settings say to connect. Under the supervisor, that is the PostgreSQL which runs it.
/// Throws StartupError.
Target targetFrom(Settings& settings);

/// Under the supervisor, standard input is a pipe from it, and the process ends when that closes.
void followSupervisor();

}  // namespace howdah::host
