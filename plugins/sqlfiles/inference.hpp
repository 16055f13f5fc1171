#pragma once

#include "script.hpp"

#include <howdah/source.hpp>

namespace howdah::sqlfiles {

/// Completes the routine of an annotated script with what PostgreSQL and its parser say of each statement.
/// Throws Fault.
void infer(const Script& script, Routine& routine, Inspector& database);

}  // namespace howdah::sqlfiles
