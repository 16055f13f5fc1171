#pragma once

#include <howdah/annotation.hpp>

namespace howdah::mcp {

/// The `@mcp` family.
std::vector<Keyword> keywords();

}  // namespace howdah::mcp
