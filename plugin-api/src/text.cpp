#include <howdah/text.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <tuple>

namespace howdah {
namespace {

char upper(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

}  // namespace

std::string lower(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = lower(c);
    return result;
}

std::string upper(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = upper(c);
    return result;
}

bool equalsIgnoringCase(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, [](char x, char y) { return lower(x) == lower(y); });
}

std::string_view trim(std::string_view text, std::string_view padding) {
    const auto first = text.find_first_not_of(padding);
    if (first == std::string_view::npos) return text.substr(text.size());
    return text.substr(first, text.find_last_not_of(padding) - first + 1);
}

bool isWord(std::string_view text, std::string_view extra) {
    return !text.empty() && std::ranges::all_of(text, [&](char c) {
        return isLetter(c) || isDigit(c) || extra.find(c) != std::string_view::npos;
    });
}

std::string_view withoutByteOrderMark(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    return text.starts_with(mark) ? text.substr(mark.size()) : text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> pieces;
    for (auto start = text.find_first_not_of(separators); start != std::string_view::npos;) {
        const auto end = text.find_first_of(separators, start);
        pieces.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
    return split(text, ", \t\r\n");
}

std::pair<std::string_view, std::string_view> cut(std::string_view text, char separator) {
    const auto at = text.find(separator);
    if (at == std::string_view::npos) return {text, {}};
    return {text.substr(0, at), text.substr(at + 1)};
}

std::string enquote(std::string_view text, char quote) {
    std::string result(1, quote);
    for (const char c : text) result.append(c == quote ? 2 : 1, c);
    return result += quote;
}

std::string excerpt(std::string_view text, std::size_t limit) {
    std::size_t length = std::min(text.size(), limit);
    while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80) --length;
    std::string result(text.substr(0, length));
    if (!isUtf8(result)) {
        std::ranges::replace_if(
            result, [](char c) { return (c & 0x80) != 0; }, '?');
    }
    return length < text.size() ? result + "..." : result;
}

std::string camelCase(std::string_view sqlName) {
    std::string name;
    for (const auto piece : split(sqlName, "_")) {
        name += name.empty() ? lower(piece.front()) : upper(piece.front());
        name += piece.substr(1);
    }
    return name.empty() ? std::string(sqlName) : name;
}

bool isOneOf(std::string_view word, std::string_view list) {
    return std::ranges::any_of(words(list), [&](auto each) { return equalsIgnoringCase(word, each); });
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::array<std::vector<std::size_t>, 3> rows;
    for (auto& row : rows) row.resize(b.size() + 1);
    for (std::size_t i = 0; i <= a.size(); ++i) {
        auto& row = rows[i % 3];
        const auto& above = rows[(i + 2) % 3];
        const auto& twoAbove = rows[(i + 1) % 3];
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return rows[a.size() % 3].back();
}

std::string nearest(std::string_view word, std::span<const std::string> candidates) {
    const auto wanted = lower(excerpt(word));
    std::string best;
    std::size_t least = SIZE_MAX;
    for (const auto& candidate : candidates) {
        // The difference in length is the least that the distance can be.
        if (std::max(wanted.size(), candidate.size()) - std::min(wanted.size(), candidate.size()) >= least) continue;
        if (const auto distance = editDistance(wanted, lower(candidate)); distance < least)
            std::tie(best, least) = std::tie(candidate, distance);
    }
    return best;
}

std::optional<std::size_t> parseCount(std::string_view text) {
    std::size_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end()) return std::nullopt;
    return value;
}

std::optional<std::chrono::microseconds> parseDuration(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, double>, 7> units{{
        {"us usec microsecond microseconds", 1},
        {"ms msec millisecond milliseconds", 1e3},
        {"s sec second seconds", 1e6},
        {"m min minute minutes", 60e6},
        {"h hour hours", 3600e6},
        {"d day days", 86400e6},
        {"w week weeks", 604800e6},
    }};
    // Ten years: far from overflowing when it is added to a clock's time.
    constexpr double longest = 3650 * 86400e6;

    const auto digits = text.substr(0, text.find_first_not_of("0123456789."));
    double amount = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), amount);
    if (error != std::errc() || end != digits.end()) return std::nullopt;
    const auto unit = digits.size() == text.size() ? "s" : lower(trim(text.substr(digits.size())));
    for (const auto& [spellings, length] : units) {
        if (std::ranges::count(words(spellings), unit) > 0 && amount * length <= longest) {
            return std::chrono::microseconds(std::llround(amount * length));
        }
    }
    return std::nullopt;
}

}  // namespace howdah
