#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Encodings and secrets. Thread: any.
namespace howdah {

enum class Base64 { standard, url };

/// The URL form has no padding.
std::string toBase64(std::string_view bytes, Base64 form = Base64::standard);
/// Nothing unless the text is exactly what toBase64() would write.
std::optional<std::string> fromBase64(std::string_view text, Base64 form = Base64::standard);

std::string randomBytes(std::size_t count);
/// `digest` is OpenSSL's name for one.
std::string hmac(std::string_view key, std::string_view message, const char* digest = "SHA256");
/// Encrypts and authenticates, as text that fits in a URL or a header. The key has 32 bytes.
std::string seal(std::string_view key, std::string_view message, std::string_view context = {});
/// Nothing unless seal() made the text, with this key and this context.
std::optional<std::string> unseal(std::string_view key, std::string_view text, std::string_view context = {});

/// Takes as long wherever the two differ.
bool equalSecrets(std::string_view a, std::string_view b);

}  // namespace howdah
