#pragma once

#include "protocol.hpp"

#include <howdah/report.hpp>

#include <string>
#include <vector>

namespace howdah::mcp {

/// The `@mcp` family.
std::vector<Keyword> toolKeywords();

/// A routine as a tool.
struct Tool {
    /// Throws Fault.
    Tool(const Routine& served, Report& report);

    static bool isWanted(const Routine& routine);

    /// Its entry in tools/list.
    std::string_view definition(Revision revision) const;

    const Routine* routine;
    std::string name;
    /// One for each parameter, within what every client accepts as a key.
    std::vector<std::string> argumentNames;
    /// False if its result is text alone.
    bool structured = false;
    /// The member of structuredContent that holds the result. Empty if the result is that object itself.
    std::string_view wrapper;

private:
    void define(const std::string& description);

    std::string definition_;
    std::string plainDefinition_;
};

}  // namespace howdah::mcp
