#pragma once

#include "catalog/inspector.hpp"
#include "comments/draft.hpp"

namespace howdah::host {

/// Settles what depends on the whole comment and on the types. Throws Fault.
void finish(Draft& draft, DatabaseInspector& database, const Defaults& defaults);

/// Names a result's columns, and decides which composites stand in the row itself.
void shapeColumns(Result& result, bool nested);

}  // namespace howdah::host
