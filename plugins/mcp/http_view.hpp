#pragma once

#include "server.hpp"

namespace howdah::mcp {

/// The Streamable HTTP transport. The options must outlive the view.
std::unique_ptr<View> makeHttpView(const Catalog& catalog, const Options& options, Report& report);

}  // namespace howdah::mcp
