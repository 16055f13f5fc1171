#pragma once

#include "route.hpp"

#include <howdah/surface.hpp>

namespace howdah::rest {

std::unique_ptr<View> makeView(const Catalog& catalog, const Options& options, Report& report);

}  // namespace howdah::rest
