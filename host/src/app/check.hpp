#pragma once

#include "catalog/snapshot.hpp"

#include <ostream>

namespace howdah::host {

/// What `howdah check` prints: everything that is served, then everything that is wrong.
void printCheck(std::ostream& out, const Snapshot& snapshot);
void printCheckAsJson(std::ostream& out, const Snapshot& snapshot);

}  // namespace howdah::host
