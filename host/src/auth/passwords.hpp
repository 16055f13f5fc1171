#pragma once

#include <optional>
#include <string>

/// Password hashes in crypt(3) form: yescrypt for new ones, and also bcrypt, as pgcrypto and htpasswd write it.
/// Hashing takes tens of milliseconds on purpose, so keep it off the event loops.
namespace howdah::host {

/// Nothing if the password is too long to hash.
std::optional<std::string> hashPassword(const std::string& password);
/// Without a usable hash it is false, after about as long, so that the time does not tell who exists.
bool matchesHash(const std::string& password, const std::optional<std::string>& hash);
bool isPasswordHash(const std::string& text);

}  // namespace howdah::host
