#pragma once

#include "auth/auth_settings.hpp"
#include "caller/visit.hpp"

#include <howdah/error.hpp>

#include <span>

/// How a refused caller is told where to sign in.
namespace howdah::host {

inline constexpr std::string_view metadataPath = "/.well-known/oauth-protected-resource";

/// Adds a challenge for each way of signing in. `tokenError` is OAuth's word for what was wrong with a token.
Error challenged(Error error, const AuthSettings& settings, const Visit& visit, std::string_view tokenError = {});
/// A 403 that names the scopes which would do.
Error lacksScope(std::string cause, const AuthSettings& settings, const Visit& visit,
                 std::span<const std::string> roles = {});
Header basicChallenge(std::string_view realm);

/// The RFC 9728 document for the resource at `path`.
std::string resourceMetadata(const AuthSettings& settings, const Visit& visit, std::string_view path);

}  // namespace howdah::host
