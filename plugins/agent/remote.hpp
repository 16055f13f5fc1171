#pragma once

#include <howdah/fetch.hpp>
#include <howdah/json.hpp>

namespace howdah::agent {

/// A session with another MCP server, over Streamable HTTP. Everything blocks, and throws FetchError.
class Remote {
public:
    /// `base` has the URL, the headers, the deadline for the whole session, and the size of each answer.
    explicit Remote(Fetch base);
    Remote(const Remote&) = delete;
    Remote& operator=(const Remote&) = delete;
    ~Remote();

    /// A JSON array of the tools that can be offered as they are.
    std::string listTools();
    /// The result object.
    std::string callTool(std::string_view name, json::Value arguments);

private:
    /// `params` has the object's members, without its braces.
    std::string request(std::string_view method, std::string params, std::string_view name = {});
    Fetched post(std::string body, const std::vector<Header>& headers = {});

    Fetch base_;
    std::string sessionId_;
    bool modern_ = false;
};

}  // namespace howdah::agent
