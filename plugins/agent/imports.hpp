#pragma once

#include <howdah/fetch.hpp>
#include <howdah/log.hpp>
#include <howdah/settings.hpp>
#include <howdah/tools.hpp>

namespace howdah::agent {

/// Tools on other MCP servers. Their addresses and headers are read with the pool's rights, never the caller's.
class Imports {
public:
    Imports(Settings& settings, Log& log);

    /// Fetches and stores the lists that SQL has asked for, and waits for those that another request is fetching.
    /// A failure is logged, and stored with the import.
    Task<> catchUp(Session& session) const;
    /// PostgreSQL decides whether the caller may.
    Task<ToolResult> call(Session& session, const std::string& import, const ToolRequest& request) const;

private:
    Task<> fetchDue(Session& session) const;
    /// Throws FetchError if a header names a variable that is not allowed.
    Fetch addressOf(const json::Object& row, std::chrono::microseconds timeout, std::size_t maxSize) const;

    std::vector<std::string> variables_;
    std::chrono::microseconds timeout_;
    Log& log_;
};

}  // namespace howdah::agent
