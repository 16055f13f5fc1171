#pragma once

#include "caller/services.hpp"
#include "http/client.hpp"
#include "http/server_settings.hpp"

namespace howdah::host {

/// Answers the host's own paths, and hands every other request to the current catalog's views.
Task<> dispatch(Client& client, Services& services, const ServerSettings& settings);

}  // namespace howdah::host
