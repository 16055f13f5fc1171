#pragma once

#include <howdah/call.hpp>
#include <howdah/http.hpp>

#include <string>
#include <vector>

/// What the server tells a routine about the request and its caller.
namespace howdah::host {

void fillServerParameters(Call& call, const Request& request);
/// The call's PostgreSQL settings: names and values in turn.
std::vector<std::string> settingsFor(const Call& call, const Request& request);

}  // namespace howdah::host
