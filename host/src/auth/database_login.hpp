#pragma once

#include "auth/credentials.hpp"
#include "db/target.hpp"

#include <howdah/error.hpp>

namespace howdah::host {

/// Connects as the caller, and makes sure that PostgreSQL checked the password that they sent. Blocks.
/// A 401 has no challenge yet.
Failure logIn(const Target& target, const std::string& database, const Credentials& credentials, bool allowSuperusers,
              PgConnection& connection);

}  // namespace howdah::host
