#pragma once

#include <howdah/handle.hpp>

#include <libpq-fe.h>

#include <chrono>
#include <string>
#include <string_view>

namespace howdah::host {

using PgConnection = Handle<PGconn, PQfinish>;
using PgResult = Handle<PGresult, PQclear>;

/// Empty for NULL.
inline std::string_view cell(const PGresult* result, int row, int column) {
    return {PQgetvalue(result, row, column), static_cast<std::size_t>(PQgetlength(result, row, column))};
}

inline bool isCopy(const PGresult* result) {
    const auto status = PQresultStatus(result);
    return status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH;
}

/// A setting that PostgreSQL reports by itself. Empty if it has not.
inline std::string_view parameterOf(const PGconn* connection, const char* name) {
    const char* value = PQparameterStatus(connection, name);
    return value != nullptr ? value : "";
}

/// Whether TLS has input for libpq that the socket will not announce.
bool holdsDecrypted(PGconn* connection);

/// Blocks for the last result of what has been sent, or for the first that fails.
/// Null if the connection breaks or `patience` runs out, after which it is of no use.
PgResult awaitResult(PGconn* connection, std::chrono::milliseconds patience);
/// Blocks for one round trip, likewise.
bool ping(PGconn* connection);

/// An error or a notice from PostgreSQL.
struct ServerMessage {
    ServerMessage() = default;
    explicit ServerMessage(const PGresult* result);

    /// Never translated: ERROR, FATAL, WARNING and so on.
    std::string severity;
    /// Empty if libpq made the error up, as when the connection broke.
    std::string sqlState;
    std::string text;
    std::string detail;
    std::string hint;
    std::string context;
    std::size_t position = 0;
    /// It comes from RAISE or ASSERT, so an author wrote it.
    bool raised = false;

    bool endsConnection() const { return severity != "ERROR"; }
};

}  // namespace howdah::host
