#pragma once

#include <howdah/call.hpp>

namespace howdah::host {

/// Fills call.values from the call's arguments and the `@param` defaults. Parameters that the server fills stay unset.
Failure bindArguments(Call& call);

/// What this call's surface calls a parameter.
const std::string& nameOf(const Call& call, std::size_t parameter);

}  // namespace howdah::host
