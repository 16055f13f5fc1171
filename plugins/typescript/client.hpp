#pragma once

#include <howdah/surface.hpp>

namespace howdah::typescript {

/// One module with a function for each REST route among the listings.
std::string writeClient(std::span<const Listing> listings);

}  // namespace howdah::typescript
