#pragma once

#include "auth/auth_settings.hpp"

#include <howdah/caller.hpp>

#include <ctime>
#include <span>
#include <stdexcept>

/// JSON Web Tokens, with no I/O.
namespace howdah::host {

/// Its message says why, and never repeats the token.
struct TokenRefused : std::runtime_error {
    enum class Kind { invalid, lacksScope, lacksRole };

    explicit TokenRefused(const std::string& why, Kind sort = Kind::invalid) : std::runtime_error(why), kind(sort) {}
    Kind kind;
};

/// A token taken apart, before anything in it is believed. It points into the text.
struct Token {
    /// Throws TokenRefused.
    explicit Token(std::string_view text);

    bool signedByAny(std::span<const Key> keys) const;

    std::string algorithm;
    std::string keyId;
    std::string claims;

private:
    std::string_view signed_;
    std::string signature_;
};

/// What a good token says.
struct Bearer {
    Caller caller;
    /// Its `jti`, or else a digest of its claims, by which it can be revoked.
    std::string tokenId;
};

/// Reads the claims of a token whose signature is good. Throws TokenRefused.
Bearer believe(const std::string& claims, const AuthSettings& settings, std::time_t now);
/// The caller that a JSON object of claims describes. Throws TokenRefused.
Caller callerFrom(const std::string& claims, const AuthSettings& settings);

/// Signs the claims, a JSON object, with the secret, and adds those that believe() demands.
std::string mint(std::string_view claims, const AuthSettings& settings, std::time_t now);

}  // namespace howdah::host
