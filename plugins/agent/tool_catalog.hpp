#pragma once

#include "imports.hpp"

namespace howdah::agent {

/// The tools in the schema `howdah`. Nothing is cached: each request reads it as its caller.
class ToolCatalog {
public:
    ToolCatalog(Settings& settings, Log& log) : imports_(settings, log), log_(log) {}

    Task<Failure> list(Session& session, std::vector<ToolDefinition>& tools) const;
    Task<ToolResult> call(Session& session, const ToolRequest& request) const;

private:
    /// Sets `usable` if there is a catalog that counts.
    Task<Failure> open(Session& session, bool& usable) const;
    /// `tool` is a row of bind_tool.
    Task<ToolResult> run(Session& session, json::Object tool, const ToolRequest& request) const;

    Imports imports_;
    Log& log_;
};

}  // namespace howdah::agent
