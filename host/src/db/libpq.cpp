#include "db/libpq.hpp"

#include <openssl/ssl.h>
#include <howdah/text.hpp>

namespace howdah::host {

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
    text = sqlState.empty() ? trim(PQresultErrorMessage(result)) : field(PG_DIAG_MESSAGE_PRIMARY);
    detail = field(PG_DIAG_MESSAGE_DETAIL);
    hint = field(PG_DIAG_MESSAGE_HINT);
    context = field(PG_DIAG_CONTEXT);
    position = parseCount(field(PG_DIAG_STATEMENT_POSITION)).value_or(0);
    const auto origin = field(PG_DIAG_SOURCE_FUNCTION);
    raised = origin == "exec_stmt_raise" || origin == "exec_stmt_assert";
}

}  // namespace howdah::host
