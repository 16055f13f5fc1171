#include <howdah/crypto.hpp>

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <howdah/handle.hpp>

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

constexpr std::size_t nonceSize = 12;
constexpr std::size_t tagSize = 16;

/// AES-GCM, either way. Encrypting fills the tag in, and decrypting checks it.
std::optional<std::string> applyCipher(bool encrypt, std::string_view key, std::string_view nonce,
                                       std::string_view context, std::string_view input, std::string& tag) {
    const Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> owner(EVP_CIPHER_CTX_new());
    EVP_CIPHER_CTX* cipher = owner.get();
    std::string output(input.size(), '\0');
    int size = 0;
    const bool done = cipher != nullptr && key.size() == 32 &&
                      EVP_CipherInit(cipher, EVP_aes_256_gcm(), bytesOf(key), bytesOf(nonce), encrypt ? 1 : 0) == 1 &&
                      (context.empty() || EVP_CipherUpdate(cipher, nullptr, &size, bytesOf(context),
                                                           static_cast<int>(context.size())) == 1) &&
                      (input.empty() || EVP_CipherUpdate(cipher, bytesOf(output), &size, bytesOf(input),
                                                         static_cast<int>(input.size())) == 1) &&
                      (encrypt || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, tagSize, tag.data()) == 1) &&
                      EVP_CipherFinal(cipher, bytesOf(output) + output.size(), &size) == 1 &&
                      (!encrypt || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, tagSize, tag.data()) == 1);
    return done ? std::optional(std::move(output)) : std::nullopt;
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

std::string seal(std::string_view key, std::string_view message, std::string_view context) {
    const auto nonce = randomBytes(nonceSize);
    std::string tag(tagSize, '\0');
    const auto encrypted = applyCipher(true, key, nonce, context, message, tag);
    if (!encrypted) throw std::runtime_error("encryption failed");
    return toBase64(nonce + tag + *encrypted, Base64::url);
}

std::optional<std::string> unseal(std::string_view key, std::string_view text, std::string_view context) {
    const auto bytes = fromBase64(text, Base64::url).value_or("");
    if (bytes.size() < nonceSize + tagSize) return std::nullopt;
    auto tag = bytes.substr(nonceSize, tagSize);
    const std::string_view whole = bytes;
    return applyCipher(false, key, whole.substr(0, nonceSize), context, whole.substr(nonceSize + tagSize), tag);
}

bool equalSecrets(std::string_view a, std::string_view b) {
    return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace howdah
