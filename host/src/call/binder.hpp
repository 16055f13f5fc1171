#pragma once

#include <howdah/call.hpp>

namespace howdah::host {

/// Fills call.values from the call's arguments and the `@param` defaults. Parameters that the server fills stay unset.
Failure bindArguments(Call& call);

}  // namespace howdah::host
