#pragma once

#include "call/services.hpp"
#include "http/client.hpp"
#include "http/site_policy.hpp"

namespace howdah::host {

/// Answers the host's own paths, and hands every other request to the current catalog's views.
Task<> dispatch(Client& client, const Services& services, const SitePolicy& sites);

}  // namespace howdah::host
