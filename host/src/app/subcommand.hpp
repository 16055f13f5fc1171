#pragma once

#include "app/assembly.hpp"

#include <howdah/command.hpp>

namespace howdah::host {

/// Runs a plugin's command on a connection of its own, and returns its exit status. Throws DatabaseError.
int runSubcommand(const Subcommand& command, const Assembly& assembly);

}  // namespace howdah::host
