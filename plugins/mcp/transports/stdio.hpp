#pragma once

#include "conversation/context.hpp"

#include <howdah/command.hpp>

namespace howdah::mcp {

/// `howdah stdio`: serves one client on standard input and output, until the input ends and its calls are answered.
Task<> serveStdio(Console& console, Shared& shared);

}  // namespace howdah::mcp
