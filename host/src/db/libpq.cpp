#include "db/libpq.hpp"

#include "io/clock.hpp"

#include <openssl/ssl.h>
#include <poll.h>
#include <howdah/text.hpp>

namespace howdah::host {

constexpr std::size_t longestError = std::size_t{256} << 10U;

bool holdsDecrypted(PGconn* connection) {
    const auto* tls = static_cast<const SSL*>(PQsslStruct(connection, "OpenSSL"));
    return tls != nullptr && SSL_pending(tls) > 0;
}

PgResult awaitResult(PGconn* connection, std::chrono::milliseconds patience) {
    const auto deadline = Clock::now() + patience;
    for (PgResult last;;) {
        while (PQisBusy(connection) == 1) {
            const auto left = static_cast<int>((deadline - Clock::now()) / 1ms);
            pollfd input{PQsocket(connection), POLLIN, 0};
            if (!holdsDecrypted(connection) && poll(&input, 1, std::max(left, 0)) == 0) return nullptr;
            if (PQconsumeInput(connection) != 1) return nullptr;
        }
        PgResult next(PQgetResult(connection));
        if (!next) return last;
        // libpq would give these without end.
        if (isCopy(next.get())) return nullptr;
        if (!last || PQresultStatus(last.get()) != PGRES_FATAL_ERROR) last = std::move(next);
    }
}

bool ping(PGconn* connection) {
    return PQsendQuery(connection, "") == 1 && PQresultStatus(awaitResult(connection, 2s).get()) == PGRES_EMPTY_QUERY;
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
