#pragma once

#include "db/connection.hpp"
#include "db/job.hpp"

namespace howdah::host {

/// Runs a job with the connection to itself, row by row at its sink's pace, and sets its ending.
Task<> runExclusively(Connection& connection, Job& job);

}  // namespace howdah::host
