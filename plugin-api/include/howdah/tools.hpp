#pragma once

#include <howdah/call.hpp>
#include <howdah/json.hpp>

#include <optional>
#include <string>
#include <vector>

namespace howdah {

struct ToolDefinition {
    std::string name;
    std::string description;
    /// JSON.
    std::string inputSchema;
    bool readOnly = false;
};

struct ToolRequest {
    std::string_view name;
    /// An object.
    json::Value arguments;
    /// To be handed on to each query that the tool makes.
    Conduct conduct;
};

struct ToolResult {
    enum class Kind {
        /// There is no such tool, for this caller.
        unknown,
        text,
        /// `body` is a JSON object.
        structured,
        /// `body` is a whole MCP tool result, from another server.
        relayed,
    };

    Kind kind = Kind::unknown;
    std::string body;
    Failure failure;
};

/// Tools that are not routines. The caller has been identified. Thread: every event loop at once.
class ToolSource {
public:
    virtual ~ToolSource() = default;

    /// The names that it always has, which no routine may take.
    virtual std::vector<std::string> reservedNames() const = 0;
    /// Appends this caller's tools. Of two with one name, the first counts, and a routine counts before both.
    virtual Task<Failure> list(Session& session, std::vector<ToolDefinition>& tools) const = 0;
    virtual Task<ToolResult> call(Session& session, const ToolRequest& request) const = 0;
};

}  // namespace howdah
