#pragma once

#include <ctime>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace howdah {

/// Who is calling, however they proved it.
struct Caller {
    enum class Kind {
        anonymous,
        /// Known to Howdah, as by a token. Calls run on the pool's connections.
        user,
        /// Known to PostgreSQL. Calls run on a connection of the caller's own.
        databaseLogin,
    };

    Kind kind = Kind::anonymous;
    std::optional<std::string> id;
    std::optional<std::string> name;
    std::vector<std::string> roles;
    /// Everything that is claimed about the caller, as a JSON object.
    std::optional<std::string> claims;
    /// The PostgreSQL role that a user's calls switch to. Empty for the pool's own.
    std::string databaseRole;

    /// When the credentials run out.
    std::time_t expires = std::numeric_limits<std::time_t>::max();

    bool signedIn() const { return kind != Kind::anonymous; }
    /// In any case.
    bool hasAnyRole(const std::vector<std::string>& wanted) const;
    /// The same for each request of one caller, and for nobody else's. All anonymous callers share one.
    std::string key() const;
};

}  // namespace howdah
