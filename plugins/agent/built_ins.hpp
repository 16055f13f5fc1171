#pragma once

#include <howdah/tools.hpp>

#include <span>

namespace howdah::agent {

/// A tool that every PostgreSQL login has. Each takes one string.
struct BuiltIn {
    std::string_view name;
    std::string_view description;
    std::string_view argument;
    std::string_view argumentDescription;
    bool required;
    bool readOnly;
    Task<ToolResult> (*run)(Session& session, std::string text, Conduct conduct);

    ToolDefinition definition() const;
    Task<ToolResult> call(Session& session, const ToolRequest& request) const;
};

std::span<const BuiltIn> builtIns();

}  // namespace howdah::agent
