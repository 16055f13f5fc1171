#pragma once

#include "http/responder.hpp"
#include "net/site_policy.hpp"

namespace howdah::host {

/// Lets the pages of an allowed origin read the response. True if the request was a preflight, and is answered.
bool applyCors(const Request& request, const SitePolicy& sites, Responder& responder);

}  // namespace howdah::host
