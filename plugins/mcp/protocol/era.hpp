#pragma once

#include "protocol/message.hpp"

#include <howdah/http.hpp>

namespace howdah::mcp {

/// Sets the message's revision, and checks what the modern era demands of a request and its headers.
/// `agreed` is the revision of an older client that does not name one.
RpcFailure settleRevision(Message& message, const Request& request, Revision agreed);
/// The same where there are no headers.
RpcFailure settleRevision(Message& message, Revision agreed);

/// The revision that `initialize` agrees on.
Revision negotiate(const Message& initialize);

}  // namespace howdah::mcp
