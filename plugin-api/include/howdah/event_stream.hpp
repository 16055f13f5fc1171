#pragma once

#include <howdah/mailbox.hpp>
#include <howdah/surface.hpp>

#include <ctime>

/// Server-sent events.
namespace howdah {

/// Makes the response, whose head has not gone yet, a stream of events.
void beginEvents(Response& response);

Error tooManyStreams();

/// Appends one event, whatever line ends are in its data.
void appendEvent(std::string& body, std::string_view data);

/// Sends each message as an event, until the mailbox closes, the outlet ends or it is `until`. A client that lets the
/// mailbox overflow is cut off.
Task<> relayEvents(Outlet& outlet, Mailbox& mailbox, std::time_t until);

}  // namespace howdah
