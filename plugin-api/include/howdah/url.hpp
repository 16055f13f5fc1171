#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace howdah {

enum class UrlPart { path, query };

/// Nothing if a `%` is not followed by two hex digits. In a query, `+` is a space.
std::optional<std::string> percentDecode(std::string_view text, UrlPart part);
/// Encodes control characters, those beyond ASCII, and the `unsafe` ones.
std::string percentEncode(std::string_view text, std::string_view unsafe);

}  // namespace howdah
