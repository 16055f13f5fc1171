#include "db/blocking.hpp"
#include <poll.h>

namespace howdah::host {
namespace {

/// A little past the statement's own timeout, for when not even that error arrives.
constexpr auto patience = std::chrono::seconds(35);
constexpr auto broke = "the connection to the database broke";

/// Errors that say nothing about the statement: connections, conflicts, resources and shutdowns.
bool isPassing(const ServerMessage& error) {
    const auto errorClass = error.sqlState.substr(0, 2);
    return error.endsConnection() || errorClass == "08" || errorClass == "40" || errorClass == "53" ||
           errorClass == "57";
}

}  // namespace

BlockingConnection::BlockingConnection(const Target& target)
    : handle_(target.connect()), catalogOnly_(target.catalogOnly()) {
    PQsetNoticeReceiver(
        handle_.get(), [](void*, const PGresult*) {}, nullptr);
    receive(PQsendQuery(handle_.get(), "set jit = off; set statement_timeout = '30s'"), false);
}

PgResult BlockingConnection::query(const std::string& sql, const std::vector<std::string>& values, Path path) {
    use(path);
    return receive(send(sql, {}, values), false);
}

PgResult BlockingConnection::script(const std::string& sql) {
    use(Path::catalogOnly);
    return receive(PQsendQuery(handle_.get(), sql.c_str()), false);
}

PgResult BlockingConnection::attempt(const std::string& sql, std::span<const Oid> types,
                                     const std::vector<std::string>& values) {
    use(Path::usual);
    return receive(send(sql, types, values), true);
}

PgResult BlockingConnection::describe(const std::string& sql, std::span<const Oid> types) {
    use(Path::usual);
    auto parsed =
        receive(PQsendPrepare(handle_.get(), "", sql.c_str(), static_cast<int>(types.size()), types.data()), true);
    if (PQresultStatus(parsed.get()) == PGRES_FATAL_ERROR) return parsed;
    return receive(PQsendDescribePrepared(handle_.get(), ""), true);
}

Handle<PGnotify, PQfreemem> BlockingConnection::nextNotification() {
    while (true) {
        Handle<PGnotify, PQfreemem> notification(PQnotifies(handle_.get()));
        pollfd input{socket(), POLLIN, 0};
        if (notification || (!holdsDecrypted(handle_.get()) && poll(&input, 1, 0) <= 0)) return notification;
        if (PQconsumeInput(handle_.get()) != 1) throw DatabaseError(broke);
    }
}

void BlockingConnection::use(Path path) {
    if (catalogOnly_) path = Path::catalogOnly;
    if (path == path_) return;
    // Describing a statement takes its tables' locks, and a migration must not hold up the rest of the catalog.
    const char* sql = path == Path::usual ? "reset search_path; set lock_timeout = '20ms'"
                                          : "set search_path = pg_catalog, pg_temp; reset lock_timeout";
    receive(PQsendQuery(handle_.get(), sql), false);
    path_ = path;
}

int BlockingConnection::send(const std::string& sql, std::span<const Oid> types,
                             const std::vector<std::string>& values) {
    std::vector<const char*> pointers;
    pointers.reserve(values.size());
    for (const auto& value : values) pointers.push_back(value.c_str());
    return PQsendQueryParams(handle_.get(), sql.c_str(), static_cast<int>(values.size()),
                             types.empty() ? nullptr : types.data(), pointers.data(), nullptr, nullptr, 0);
}

PgResult BlockingConnection::receive(int sent, bool ownErrorsPass) {
    PgResult result = sent == 1 ? awaitResult(handle_.get(), patience) : nullptr;
    if (!result) throw DatabaseError(broke);
    if (PQresultStatus(result.get()) == PGRES_FATAL_ERROR) {
        const ServerMessage error(result.get());
        if (!ownErrorsPass || isPassing(error)) throw DatabaseError(error.text);
    }
    return result;
}

}  // namespace howdah::host
