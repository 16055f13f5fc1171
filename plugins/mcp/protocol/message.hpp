#pragma once

#include "protocol/protocol.hpp"

#include <howdah/json.hpp>

namespace howdah::mcp {

/// One JSON-RPC message. It points into the text that it was read from.
struct Message {
    enum class Kind { request, notification, response };

    Kind kind = Kind::request;
    /// As it was written. Empty if there is none, or none that may be echoed.
    std::string_view id;
    std::string method;
    json::Object params;
    json::Object meta;
    /// For a response: its result, or null if it has an error.
    json::Value result;
    Revision revision = Revision::march2025;
};

/// Sets the id if it can, even when it fails.
RpcFailure readMessage(json::Value value, Message& message);

}  // namespace howdah::mcp
