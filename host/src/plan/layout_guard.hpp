#pragma once

#include "db/statement.hpp"

#include <howdah/routine.hpp>

#include <optional>

namespace howdah::host {

/// A row literal has no names, so after an ALTER its fields could be taken for one another. This statement fails
/// unless the composites inside the routine's values are as the catalog says. Nothing if there are none.
std::optional<Statement> layoutGuard(const Routine& routine, std::vector<const Type*> argumentTypes);

}  // namespace howdah::host
