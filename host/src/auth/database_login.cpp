#include "auth/database_login.hpp"

#include "errors/errors.hpp"

#include <howdah/text.hpp>

#include <spdlog/spdlog.h>

#include <algorithm>

namespace howdah::host {
namespace {

/// PostgreSQL cuts a longer name short, and the rest might be a role's.
constexpr std::size_t longestName = 63;

/// libpq gives no SQLSTATE for a failed connection. PostgreSQL's own words follow the severity, and where the
/// server is stays out of the answer.
Error errorFrom(std::string_view message) {
    constexpr std::string_view afterSeverity = ":  ";
    const auto start = message.find(afterSeverity);
    if (start == std::string_view::npos) {
        spdlog::warn("Cannot open a connection for a login: {}", message);
        return unavailable("The database cannot be reached.");
    }
    std::string text(cut(message.substr(start + afterSeverity.size()), '\n').first);
    if (!isUtf8(text)) text = excerpt(text);
    for (const std::string_view passing :
         {"the database system is", "sorry, too many", "too many connections", "remaining connection slots"}) {
        if (text.starts_with(passing)) return unavailable(text);
    }
    return {.status = text.starts_with("permission denied") ? 403 : 401, .cause = text};
}

}  // namespace

Failure logIn(const Target& target, const std::string& database, const Credentials& credentials, bool allowSuperusers,
              PgConnection& connection) {
    // For an empty name or password, libpq would put in the server's own.
    if (credentials.user.empty() || credentials.user.size() > longestName || credentials.password.empty()) {
        return Error{.status = 401, .cause = "A login needs a user name of 1 to 63 bytes, and a password."};
    }
    PgConnection opened;
    try {
        opened = target.as(credentials.user, credentials.password, database).connect();
    } catch (const DatabaseError& error) {
        return errorFrom(error.what());
    }
    if (PQconnectionUsedPassword(opened.get()) != 1 ||
        parameterOf(opened.get(), "session_authorization") != credentials.user) {
        spdlog::warn("Refused the login of {}: pg_hba.conf lets it in without a password.", credentials.user);
        return Error{.status = 401,
                     .cause = "PostgreSQL did not check the password, so the login does not count.",
                     .fix = "The operator must give this role a scram-sha-256 line in pg_hba.conf."};
    }
    if (!allowSuperusers && parameterOf(opened.get(), "is_superuser") != "off") {
        return Error{.status = 403,
                     .cause = "A superuser may not sign in here.",
                     .fix = "Use an ordinary role, or have the operator set [auth] allow_superusers."};
    }
    connection = std::move(opened);
    return std::nullopt;
}

}  // namespace howdah::host
