#pragma once

#include "message.hpp"

#include <howdah/http.hpp>

namespace howdah::mcp {

/// Sets the message's revision, and checks what the modern era demands of a request and its headers.
RpcFailure settleRevision(Message& message, const Request& request);

/// The revision that `initialize` agrees on.
Revision negotiate(const Message& initialize);

}  // namespace howdah::mcp
