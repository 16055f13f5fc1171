#include "auth/auth_settings.hpp"

#include <howdah/fetch.hpp>
#include <howdah/text.hpp>

namespace howdah::host {
namespace {

constexpr std::size_t shortestSecret = 32;

std::vector<Key> readKeys(Settings& settings) {
    std::vector<Key> keys;
    if (auto secret = settings.find("auth.jwt_secret")) {
        if (secret->size() < shortestSecret) {
            settings.refuse("auth.jwt_secret",
                            "is short enough to guess. Use 32 bytes or more, as from: openssl rand -hex 32");
        }
        keys.push_back(Key::fromSecret(*std::move(secret)));
    }
    if (const auto file = settings.path("auth.jwt_public_key"); !file.empty()) {
        auto key = Key::fromPem(file);
        if (!key)
            settings.refuse("auth.jwt_public_key",
                            "must be a PEM file with an RSA (2048 bits or more), EC or Ed25519 public key");
        keys.push_back(*std::move(key));
    }
    return keys;
}

void checkTogether(const AuthSettings& auth, const Settings& settings) {
    if (!auth.jwksUrl.empty() && auth.issuer.empty())
        settings.refuse("auth.jwt_jwks_url", "needs jwt_issuer beside it");
    if (!auth.issuer.empty() && auth.audiences.empty()) {
        settings.refuse("auth.jwt_issuer",
                        "needs jwt_audience beside it, or tokens meant for other services would count");
    }
    if (auth.usesJwks() && !isSecureUrl(auth.jwksUrl.empty() ? auth.issuer : auth.jwksUrl)) {
        settings.refuse(auth.jwksUrl.empty() ? "auth.jwt_issuer" : "auth.jwt_jwks_url", "must be an https:// URL");
    }
    if (auth.claims.databaseRole.empty() != auth.databaseRoles.empty()) {
        settings.refuse("auth.claim_database_role", "and database_roles go together. Set both, or neither");
    }
    for (const auto& role : auth.databaseRoles) {
        if (role == "none") settings.refuse("auth.database_roles", "cannot hold none, which means the pool's own role");
    }
    for (const auto& scope : auth.scopes) {
        if (!isWord(scope, "_-.:/")) settings.refuse("auth.scopes", "must be names, separated by commas");
    }
}

}  // namespace

AuthSettings::AuthSettings(Settings& settings)
    : secret(settings.text("auth.jwt_secret")),
      keys(readKeys(settings)),
      issuer(settings.text("auth.jwt_issuer")),
      jwksUrl(settings.text("auth.jwt_jwks_url")),
      audiences(settings.list("auth.jwt_audience")),
      scopes(settings.list("auth.scopes")),
      claims{settings.list("auth.claim_id", "user_id, sub"),
             settings.list("auth.claim_name", "user_name, preferred_username"),
             settings.list("auth.claim_roles", "user_roles"), settings.list("auth.claim_database_role")},
      databaseRoles(settings.list("auth.database_roles")),
      loginLifetime(
          std::chrono::ceil<std::chrono::seconds>(settings.duration("auth.login_lifetime", std::chrono::hours(8)))),
      loginGivesCookie(settings.choice("auth.login_scheme", {"cookie", "bearer"}) == "cookie"),
      databaseLogins(settings.flag("auth.database_logins", true)),
      allowSuperusers(settings.flag("auth.allow_superusers", false)),
      mostLogins(settings.count("auth.max_logins", 20, 1, 10000)) {
    checkTogether(*this, settings);
}

}  // namespace howdah::host
