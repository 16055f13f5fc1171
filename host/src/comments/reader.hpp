#pragma once

#include "comments/draft.hpp"
#include "comments/vocabulary.hpp"

namespace howdah::host {

/// Applies a draft's comment to it. False if the routine is not to be served: nothing exposes it, it is disabled,
/// or it has faults, which are then in the report.
bool readComment(Draft& draft, const Vocabulary& vocabulary, const Defaults& defaults, Inspector& database,
                 Report& report);

}  // namespace howdah::host
