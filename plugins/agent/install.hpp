#pragma once

#include <howdah/command.hpp>

namespace howdah::agent {

/// The format of the schema `howdah` that this release reads and writes.
inline constexpr int catalogFormat = 1;

/// `howdah install-catalog`.
int installCatalog(Database& database);

}  // namespace howdah::agent
