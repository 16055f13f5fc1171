#include "db/libpq.hpp"

#include <openssl/ssl.h>
#include <howdah/text.hpp>

namespace howdah::host {

constexpr std::size_t longestError = std::size_t{256} << 10U;

bool holdsDecrypted(PGconn* connection) {
    const auto* tls = static_cast<const SSL*>(PQsslStruct(connection, "OpenSSL"));
    return tls != nullptr && SSL_pending(tls) > 0;
}

ServerMessage::ServerMessage(const PGresult* result) {
    const auto field = [&](int code) {
        const char* value = PQresultErrorField(result, code);
        return std::string_view(value != nullptr ? value : "");
    };
    sqlState = field(PG_DIAG_SQLSTATE);
    severity = field(PG_DIAG_SEVERITY_NONLOCALIZED);
    // An error can quote a whole value, and SQL can change the encoding. A notice may be an event, and stays whole.
    const auto limit = PQresultStatus(result) == PGRES_NONFATAL_ERROR ? SIZE_MAX : longestError;
    text = excerpt(sqlState.empty() ? trim(PQresultErrorMessage(result)) : field(PG_DIAG_MESSAGE_PRIMARY), limit);
    detail = excerpt(field(PG_DIAG_MESSAGE_DETAIL), limit);
    hint = excerpt(field(PG_DIAG_MESSAGE_HINT), limit);
    context = field(PG_DIAG_CONTEXT);
    position = parseCount(field(PG_DIAG_STATEMENT_POSITION)).value_or(0);
    const auto origin = field(PG_DIAG_SOURCE_FUNCTION);
    raised = origin == "exec_stmt_raise" || origin == "exec_stmt_assert";
}

}  // namespace howdah::host
