#pragma once

#include "db/libpq.hpp"
#include "db/target.hpp"

#include <howdah/type.hpp>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace howdah::host {

/// A connection for work off the event loops, such as loading the catalog. Calls throw DatabaseError.
class BlockingConnection {
public:
    /// The search path for our own queries, on which nobody can put a look-alike function or operator.
    enum class Path { catalogOnly, usual };

    explicit BlockingConnection(const Target& target);

    PgResult query(const std::string& sql, const std::vector<std::string>& values = {}, Path path = Path::catalogOnly);
    /// Any number of statements. Gives the last one's result.
    PgResult script(const std::string& sql);
    /// For a statement that may be wrong: an error that is the statement's own is returned, not thrown.
    PgResult attempt(const std::string& sql, std::span<const Oid> types, const std::vector<std::string>& values);
    /// The same, but the statement is only described.
    PgResult describe(const std::string& sql, std::span<const Oid> types);

    /// Whether the database answers within moments. A network can fall silent without breaking the connection.
    bool answers() { return ping(handle_.get()); }
    /// Null if none has arrived. It does not wait.
    Handle<PGnotify, PQfreemem> nextNotification();

    std::string user() const { return PQuser(handle_.get()); }
    bool isSuperuser() const { return parameterOf(handle_.get(), "is_superuser") != "off"; }
    std::string databaseName() const { return PQdb(handle_.get()); }
    bool catalogOnly() const { return catalogOnly_; }
    int socket() const { return PQsocket(handle_.get()); }

private:
    void use(Path path);
    int send(const std::string& sql, std::span<const Oid> types, const std::vector<std::string>& values);
    /// `sent` is what libpq said of sending the statement.
    PgResult receive(int sent, bool ownErrorsPass);

    PgConnection handle_;
    bool catalogOnly_;
    std::optional<Path> path_;
};

}  // namespace howdah::host
