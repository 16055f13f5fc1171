#pragma once

#include "comments/draft.hpp"
#include "comments/vocabulary.hpp"

namespace howdah::host {

/// Gives the inspector of the database with that index.
using Inspectors = std::function<Inspector&(std::size_t)>;

/// Applies a draft's comment to it. False if the routine is not to be served: nothing exposes it, it is disabled,
/// or it has faults, which are then in the report.
bool readComment(Draft& draft, const Vocabulary& vocabulary, const Defaults& defaults, const Inspectors& inspectors,
                 Report& report);

}  // namespace howdah::host
