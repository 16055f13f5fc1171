#pragma once

#include <howdah/tools.hpp>

#include <string>
#include <string_view>

namespace howdah::agent {

/// The first word of a statement, in lower case, past any comments and empty statements.
std::string firstWord(std::string_view sql);

/// A statement's outcome as a tool's result: its rows, or how many it affected, and its notices.
ToolResult resultOf(const Query& query);

/// The members of each of a query's rows. They point into the query.
std::vector<json::Object> rowsOf(const Query& query);

}  // namespace howdah::agent
