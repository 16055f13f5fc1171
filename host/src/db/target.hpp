#pragma once

#include "db/libpq.hpp"
#include "io/clock.hpp"

#include <map>
#include <stdexcept>
#include <string>

namespace howdah::host {

/// The database cannot be reached, or the connection to it broke.
struct DatabaseError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Where to connect and as whom, with the output formats pinned.
class Target {
public:
    enum class Use {
        /// Of several hosts, the one that can be written to.
        primary,
        replica,
        /// A transaction pooler, which takes no start-up settings.
        pooler,
    };

    /// Takes any libpq connection string or URI. Throws std::invalid_argument, which never repeats the text.
    /// `supervisor` is the connection string of the PostgreSQL that has started this process, if one has.
    explicit Target(const std::string& url, const std::string& supervisor = {}, Use use = Use::primary);

    /// It connects as PostgreSQL's own user, who must read pg_catalog and do nothing else.
    bool catalogOnly() const { return catalogOnly_; }

    bool isPooler() const { return use_ == Use::pooler; }
    /// Sets the output formats for one transaction, where they cannot be set when connecting.
    static std::string pinningSql();

    /// The same server, with nothing left that could prove who the pool is. Neither name nor password may be empty.
    /// An empty `database` is the one that the URL names.
    Target as(const std::string& user, const std::string& password, const std::string& database) const;

    /// Blocks, for at most connect_timeout on each host. Throws DatabaseError.
    PgConnection connect() const;

    /// Tells the pools that new sessions would start with other settings than theirs did. Thread: any.
    void outdateConnections() const { *outdatedAt_ = Clock::now(); }
    Clock::time_point outdatedAt() const { return *outdatedAt_; }

    /// libpq sends these variables after the pinned formats, so they would win. Call it before any thread starts.
    static void clearFormatVariables();

private:
    std::map<std::string, std::string> options_;
    Use use_;
    bool catalogOnly_ = false;
    std::shared_ptr<std::atomic<Clock::time_point>> outdatedAt_ = std::make_shared<std::atomic<Clock::time_point>>();
};

}  // namespace howdah::host
