#pragma once

#include "offers/offer.hpp"
#include "protocol/message.hpp"

#include <howdah/tools.hpp>

namespace howdah::mcp {

struct Tool : Offer {
    /// How its result reaches the client.
    enum class Form {
        text,
        /// As structuredContent, and again as text.
        structured,
        /// Bytes of its media type.
        media,
        /// `@mcp_content`: the routine makes the blocks.
        blocks,
    };

    /// Throws Fault.
    Tool(const Routine& served, Report& report);

    static bool isWanted(const Routine& routine);

    /// What the routine's result is to be appended to.
    std::string openResult() const;
    /// Appends the response. `result` came from openResult().
    void writeResult(const Message& request, std::string& result, Outcome::Kind kind, std::string& out) const;

    Form form;
    /// The member of structuredContent that holds the result. Empty if the result is that object itself.
    std::string_view wrapper;
};

/// The entry of a tool that is not a routine.
std::string definitionOf(const ToolDefinition& tool);
/// Appends the response of such a tool.
void writeAddedResult(const Message& request, const ToolResult& result, std::string& out);

/// Appends a response that tells the model why its call failed.
void writeToolError(const Message& request, const Error& error, std::string& out);

}  // namespace howdah::mcp
