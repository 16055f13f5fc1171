#pragma once

#include <howdah/json.hpp>

#include <openssl/types.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace howdah::host {

/// A key that tokens are checked with. It decides which algorithms count: a token can only pick among those.
class Key {
public:
    static Key fromSecret(std::string secret);
    /// A public key or a certificate. Nothing if the file is neither, or the key is weak.
    static std::optional<Key> fromPem(const std::filesystem::path& file);
    /// Nothing unless it is a public key for signatures, of a kind that is supported.
    static std::optional<Key> fromJwk(const json::Object& jwk);

    bool verifies(std::string_view algorithm, std::string_view message, std::string_view signature) const;

    /// Empty if it has none.
    std::string id;

private:
    static std::optional<Key> adopt(EVP_PKEY* key);

    std::string secret_;
    std::shared_ptr<EVP_PKEY> public_;
    /// Separated by spaces.
    std::string algorithms_;
};

}  // namespace howdah::host
