#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace howdah::mcp {

/// Oldest first. The last is the modern era, in which each request describes itself; the others open with initialize.
enum class Revision { march2025, june2025, november2025, july2026 };

inline constexpr std::array<std::string_view, 4> revisionNames{"2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"};

constexpr std::string_view nameOf(Revision revision) {
    return revisionNames[static_cast<std::size_t>(revision)];
}

template <typename Enum, typename Names>
constexpr std::optional<Enum> named(const Names& names, std::string_view name) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) return static_cast<Enum>(i);
    }
    return std::nullopt;
}

constexpr std::optional<Revision> revisionNamed(std::string_view name) {
    return named<Revision>(revisionNames, name);
}

constexpr bool isModern(Revision revision) {
    return revision >= Revision::july2026;
}

/// Output schemas and structured content, and with them titles, resource links and elicitation.
constexpr bool hasStructure(Revision revision) {
    return revision >= Revision::june2025;
}

/// Resources and their templates change as one list.
enum class List { tools, prompts, resources };

inline constexpr std::array<std::string_view, 3> listNames{"tools", "prompts", "resources"};

enum class LogLevel { debug, info, notice, warning, error, critical, alert, emergency };

inline constexpr std::array<std::string_view, 8> logLevelNames{"debug", "info",     "notice", "warning",
                                                               "error", "critical", "alert",  "emergency"};

constexpr std::optional<LogLevel> logLevelNamed(std::string_view name) {
    return named<LogLevel>(logLevelNames, name);
}

namespace meta {
inline constexpr std::string_view protocolVersion = "io.modelcontextprotocol/protocolVersion";
inline constexpr std::string_view clientCapabilities = "io.modelcontextprotocol/clientCapabilities";
inline constexpr std::string_view serverInfo = "io.modelcontextprotocol/serverInfo";
inline constexpr std::string_view logLevel = "io.modelcontextprotocol/logLevel";
inline constexpr std::string_view subscriptionId = "io.modelcontextprotocol/subscriptionId";
}  // namespace meta

enum class Code {
    parseError = -32700,
    invalidRequest = -32600,
    methodNotFound = -32601,
    invalidParams = -32602,
    internalError = -32603,
    /// Only before the modern era.
    resourceNotFound = -32002,
    headerMismatch = -32020,
    missingCapability = -32021,
    unsupportedRevision = -32022,
    /// Howdah's own, outside the range that JSON-RPC reserves.
    refused = -31000,
};

struct RpcError {
    Code code;
    std::string message;
    int httpStatus = 200;
    /// JSON, or empty.
    std::string data;
};

using RpcFailure = std::optional<RpcError>;

}  // namespace howdah::mcp
