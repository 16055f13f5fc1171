#pragma once

#include "app/assembly.hpp"

#include <howdah/command.hpp>

namespace howdah::host {

/// Runs a plugin's command, and returns its exit status. Throws DatabaseError.
int runSubcommand(const Subcommand& command, std::span<const std::string> arguments, Assembly& assembly);

}  // namespace howdah::host
