#pragma once

#include "message.hpp"
#include "tool.hpp"

#include <howdah/call.hpp>

namespace howdah::mcp {

/// Runs an admitted tool. On success, appends the response to `out`.
Task<Failure> callTool(const Tool& tool, const Message& request, Session& session, std::size_t maxResultSize,
                       std::string& out);

/// Appends a response that tells the model why its call failed.
void writeToolError(const Message& request, const Error& error, std::string& out);

}  // namespace howdah::mcp
