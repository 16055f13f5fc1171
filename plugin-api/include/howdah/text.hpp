#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

/// Text helpers. Thread: any. Case means ASCII case, and returned views point into the argument.
namespace howdah {

inline constexpr std::string_view whitespace = " \t\r\n\f\v";

constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}
constexpr char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}
constexpr bool isLetter(char c) {
    return lower(c) >= 'a' && lower(c) <= 'z';
}

std::string lower(std::string_view text);
std::string upper(std::string_view text);
bool equalsIgnoringCase(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text, std::string_view padding = whitespace);
/// Whether the text is not empty, and has only ASCII letters, digits and the `extra` characters.
bool isWord(std::string_view text, std::string_view extra = "_");
bool isUtf8(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);

/// The pieces between any of the separators, without the empty ones.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
/// The items of a list that is separated by commas or white space.
std::vector<std::string_view> words(std::string_view text);
/// Whether the word is, in any case, among the words() of the list.
bool isOneOf(std::string_view word, std::string_view list);
/// The text before and after the first `separator`. Without one, the second part is empty.
std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator);
/// Puts the text between two `quote` characters and doubles those inside, as SQL and CSV do.
std::string enquote(std::string_view text, char quote);
/// The start of a text that came from outside, as valid UTF-8 that is short enough for a message.
std::string excerpt(std::string_view text, std::size_t limit = 100);

/// The API name of a SQL name: `_order_id` gives `orderId`.
std::string camelCase(std::string_view sqlName);

/// Letters added, dropped, changed or swapped between the two.
std::size_t editDistance(std::string_view a, std::string_view b);
/// The candidate that looks most like `word`, or nothing if there are no candidates.
std::string nearest(std::string_view word, std::span<const std::string> candidates);

std::optional<std::size_t> parseCount(std::string_view text);
/// Reads `200ms`, `1.5 hours` or `30`, which means seconds.
std::optional<std::chrono::microseconds> parseDuration(std::string_view text);

struct TextHash {
    using is_transparent = void;
    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>{}(text); }
};
/// A map that is searched by string_view, without a copy.
template <typename T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

}  // namespace howdah
