#pragma once

#include "message.hpp"
#include "tool.hpp"

#include <howdah/tools.hpp>

namespace howdah::mcp {

/// Runs an admitted tool. On success, appends the response to `out`.
Task<Failure> callTool(const Tool& tool, const Message& request, Session& session, const Conduct& conduct,
                       std::string& out);

/// Appends the response of a tool that is not a routine.
void writeAddedResult(const Message& request, const ToolResult& result, std::string& out);

/// Appends a response that tells the model why its call failed.
void writeToolError(const Message& request, const Error& error, std::string& out);

}  // namespace howdah::mcp
