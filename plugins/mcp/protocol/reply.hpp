#pragma once

#include "protocol/message.hpp"

#include <howdah/error.hpp>

namespace howdah::mcp {

/// Writes one successful response: the envelope, and what the revision wants on every result.
class ResultReply {
public:
    /// Members of the result follow through `out`.
    ResultReply(std::string& text, const Message& request);

    /// Adds the modern era's caching hints. What is listed depends on the caller, and can change at any time.
    void neverCache();
    /// `type` is the modern era's resultType.
    void finish(std::string_view type = "complete");

    json::Writer out;

private:
    bool modern_;
};

/// A request that has no result: a protocol error, or a refusal that HTTP has a status for.
struct Unanswered {
    RpcError error;
    std::vector<Header> headers;
};

/// For a caller who is not let in.
Unanswered refusal(const Error& error);
/// For a method that has failed for a caller who was let in, which is no failure of HTTP's.
Unanswered methodFailure(const Error& error);
Unanswered badParams(std::string why);

/// `params` is a JSON object.
std::string notification(std::string_view method, std::string_view params);

void writeServerInfo(json::Writer& out);
void writeError(std::string& text, std::string_view id, const RpcError& error);

/// An error as a model or a person reads it.
std::string explain(const Error& error);

}  // namespace howdah::mcp
