#pragma once

#include "db/connection.hpp"
#include "db/job.hpp"

/// The statements around a job's own, which keep callers apart.
namespace howdah::host::framing {

/// Opens the job's transaction. With `chained`, it first rolls back the read-only one before it.
void begin(Connection& connection, const Job& job, std::size_t index = 0, bool chained = false);
/// Sends the job's guard and its settings.
void prelude(Connection& connection, const Job& job, std::size_t index = 0);
void sendSteps(Connection& connection, const Job& job, std::size_t index, bool rowByRow);
void commit(Connection& connection);
void rollBack(Connection& connection);
/// Removes whatever a finished transaction of that kind can leave in the session.
void reset(Connection& connection, Transaction transaction);

/// Makes the connection fit for the next caller after a job that did not reach its own reset, or retires it.
Task<> tidy(Connection& connection, Transaction transaction);
/// Waits briefly for cancel requests to arrive.
Task<> settleCancels(Connection& connection);

/// Records an error as the job's ending.
void recordError(Connection& connection, const Connection::Reply& reply, Ending& ending);

}  // namespace howdah::host::framing
