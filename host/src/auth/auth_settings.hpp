#pragma once

#include "auth/key.hpp"

#include <howdah/settings.hpp>

#include <chrono>
#include <string>
#include <vector>

namespace howdah::host {

/// Where a token says each thing. Each is a list of names, and a name with dots reaches into objects.
struct ClaimNames {
    std::vector<std::string> id;
    std::vector<std::string> name;
    std::vector<std::string> roles;
    std::vector<std::string> databaseRole;
};

/// `[auth]`, apart from its default.
struct AuthSettings {
    explicit AuthSettings(Settings& settings);

    std::string secret;
    /// The secret's and the public key, as far as they are set.
    std::vector<Key> keys;
    std::string issuer;
    std::string jwksUrl;
    std::vector<std::string> audiences;
    /// Every token needs all of them.
    std::vector<std::string> scopes;
    ClaimNames claims;
    /// What a token's role claim may switch to.
    std::vector<std::string> databaseRoles;

    std::chrono::seconds loginLifetime;
    bool loginGivesCookie;

    bool databaseLogins;
    bool allowSuperusers;
    std::size_t mostLogins;

    /// With an issuer and no key of one's own, the keys are the issuer's.
    bool usesJwks() const { return !jwksUrl.empty() || (!issuer.empty() && keys.empty()); }
    bool takesTokens() const { return !keys.empty() || usesJwks(); }
};

}  // namespace howdah::host
