#include "auth/passwords.hpp"

#include <howdah/crypto.hpp>

#include <crypt.h>

#include <array>
#include <memory>

namespace howdah::host {
namespace {

std::optional<std::string> hashWith(const std::string& password, const char* setting) {
    if (setting == nullptr || password.find('\0') != std::string::npos) return std::nullopt;
    const auto scratch = std::make_unique<crypt_data>();
    const char* hash = crypt_rn(password.c_str(), setting, scratch.get(), sizeof(crypt_data));
    return hash != nullptr ? std::optional<std::string>(hash) : std::nullopt;
}

}  // namespace

std::optional<std::string> hashPassword(const std::string& password) {
    std::array<char, CRYPT_GENSALT_OUTPUT_SIZE> setting{};
    return hashWith(password, crypt_gensalt_rn("$y$", 0, nullptr, 0, setting.data(), setting.size()));
}

bool isPasswordHash(const std::string& text) {
    // Any two letters would pass for a DES salt.
    return text.starts_with('$') && crypt_checksalt(text.c_str()) == CRYPT_SALT_OK;
}

bool matchesHash(const std::string& password, const std::optional<std::string>& hash) {
    if (!hash || !isPasswordHash(*hash)) {
        hashPassword(password);
        return false;
    }
    const auto again = hashWith(password, hash->c_str());
    return !password.empty() && again && equalSecrets(*again, *hash);
}

}  // namespace howdah::host
