#pragma once

#include <howdah/handle.hpp>

#include <libpq-fe.h>

#include <string>
#include <string_view>

namespace howdah::host {

using PgConnection = Handle<PGconn, PQfinish>;
using PgResult = Handle<PGresult, PQclear>;

/// Empty for NULL.
inline std::string_view cell(const PGresult* result, int row, int column) {
    return {PQgetvalue(result, row, column), static_cast<std::size_t>(PQgetlength(result, row, column))};
}

/// A setting that PostgreSQL reports by itself. Empty if it has not.
inline std::string_view parameterOf(const PGconn* connection, const char* name) {
    const char* value = PQparameterStatus(connection, name);
    return value != nullptr ? value : "";
}

/// Whether TLS has input for libpq that the socket will not announce.
bool holdsDecrypted(PGconn* connection);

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
