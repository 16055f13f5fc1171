#pragma once

#include "message.hpp"

#include <howdah/error.hpp>

namespace howdah::mcp {

/// Writes one successful response: the envelope, and what the revision wants on every result.
class ResultReply {
public:
    /// Members of the result follow through `out`.
    ResultReply(std::string& text, const Message& request);

    /// Adds the modern era's caching hints. What is listed depends on the caller, and can change at any time.
    void neverCache();
    void finish();

    json::Writer out;

private:
    bool modern_;
};

void writeServerInfo(json::Writer& out);
void writeError(std::string& text, std::string_view id, const RpcError& error);

/// An error as a model or a person reads it.
std::string explain(const Error& error);

}  // namespace howdah::mcp
