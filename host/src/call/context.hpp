#pragma once

#include "caller/visit.hpp"

#include <howdah/call.hpp>

#include <string>
#include <vector>

/// What the server tells a routine about the request and its caller.
namespace howdah::host {

void fillServerParameters(Call& call, const Caller& caller, const Visit& visit);
/// The call's PostgreSQL settings: names and values in turn.
std::vector<std::string> settingsFor(const Call& call, const Caller& caller, const Visit& visit);

}  // namespace howdah::host
