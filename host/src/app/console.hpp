#pragma once

#include "app/assembly.hpp"

#include <howdah/command.hpp>

namespace howdah::host {

/// Runs `main` on an event loop in this thread, with a live catalog and no listener.
void runConsole(Assembly& assembly, std::string_view command, const std::function<Task<>(Console&)>& main);

}  // namespace howdah::host
