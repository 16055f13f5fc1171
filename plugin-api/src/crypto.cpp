#include <howdah/crypto.hpp>

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>

#include <algorithm>
#include <stdexcept>

namespace howdah {
namespace {

const unsigned char* bytesOf(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* bytesOf(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

}  // namespace

std::string toBase64(std::string_view bytes, Base64 form) {
    std::string text((bytes.size() + 2) / 3 * 4, '\0');
    EVP_EncodeBlock(bytesOf(text), bytesOf(bytes), static_cast<int>(bytes.size()));
    if (form == Base64::url) {
        std::erase(text, '=');
        std::ranges::replace(text, '+', '-');
        std::ranges::replace(text, '/', '_');
    }
    return text;
}

std::optional<std::string> fromBase64(std::string_view text, Base64 form) {
    std::string padded(text);
    std::ranges::replace(padded, '-', '+');
    std::ranges::replace(padded, '_', '/');
    padded.resize((padded.size() + 3) / 4 * 4, '=');
    std::string bytes(padded.size() / 4 * 3, '\0');
    if (EVP_DecodeBlock(bytesOf(bytes), bytesOf(padded), static_cast<int>(padded.size())) < 0) return std::nullopt;
    bytes.resize((padded.find_last_not_of('=') + 1) * 3 / 4);
    if (toBase64(bytes, form) != text) return std::nullopt;
    return bytes;
}

std::string randomBytes(std::size_t count) {
    std::string bytes(count, '\0');
    if (RAND_bytes(bytesOf(bytes), static_cast<int>(count)) != 1) throw std::runtime_error("no random bytes to be had");
    return bytes;
}

std::string hmac(std::string_view key, std::string_view message, const char* digest) {
    std::string code(EVP_MAX_MD_SIZE, '\0');
    std::size_t size = 0;
    if (EVP_Q_mac(nullptr, "HMAC", nullptr, digest, nullptr, key.data(), key.size(), bytesOf(message), message.size(),
                  bytesOf(code), code.size(), &size) == nullptr) {
        throw std::runtime_error("HMAC failed");
    }
    code.resize(size);
    return code;
}

bool equalSecrets(std::string_view a, std::string_view b) {
    return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace howdah
