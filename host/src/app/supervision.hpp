#pragma once

#include <string>

namespace howdah::host {

/// How to reach the PostgreSQL that has started this process, as its own user. Empty if none has.
std::string supervisorConnection();

/// Under the supervisor, standard input is a pipe from it, and the process ends when that closes.
void followSupervisor();

}  // namespace howdah::host
