#include <howdah/json.hpp>

#include <algorithm>
#include <array>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace howdah::json {
namespace {

/// Writes a byte in up to six, and returns the end of them.
inline char* put(char* to, char c) {
    if (c == '"' || c == '\\') {
        *to++ = '\\';
    } else if (static_cast<unsigned char>(c) < 0x20) [[unlikely]] {
        constexpr std::string_view hex = "0123456789abcdef";
        const auto letter = std::string_view("\n\r\t").find(c);
        to = std::copy_n("\\u00", letter == std::string_view::npos ? 4 : 1, to);
        if (letter == std::string_view::npos) *to++ = hex[c >> 4];
        c = letter == std::string_view::npos ? hex[c & 0xF] : "nrt"[letter];
    }
    *to = c;
    return to + 1;
}

#ifdef __x86_64__
/// For each choice of eight bytes to escape, the shuffle that puts a backslash, from the ninth place, before each.
constexpr auto shuffles = [] {
    std::array<std::array<char, 16>, 256> all{};
    for (unsigned chosen = 0; chosen < all.size(); ++chosen) {
        auto* next = all[chosen].begin();
        for (char byte = 0; byte < 8; ++byte) {
            if ((chosen >> byte & 1U) != 0) *next++ = 8;
            *next++ = byte;
        }
    }
    return all;
}();

/// Escapes eight bytes at a time, and leaves the last few in `text`. A tool's result is JSON inside a string, so
/// quotes are the rule here and not the exception.
[[gnu::target("ssse3,popcnt")]] char* putEights(char* to, std::string_view& text) {
    const __m128i backslashes = _mm_set1_epi8('\\');
    const char* from = text.begin();
    for (const char* const end = text.end(); end - from >= 8; from += 8) {
        const __m128i bytes = _mm_loadu_si64(from);
        const __m128i controls = _mm_cmpeq_epi8(_mm_and_si128(bytes, _mm_set1_epi8(-0x20)), _mm_setzero_si128());
        if ((_mm_movemask_epi8(controls) & 0xFF) != 0) [[unlikely]] {
            for (const char c : std::string_view(from, 8)) to = put(to, c);
            continue;
        }
        const auto chosen = static_cast<unsigned>(_mm_movemask_epi8(
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('"')), _mm_cmpeq_epi8(bytes, backslashes))));
        const __m128i shuffle = _mm_loadu_si128(reinterpret_cast<const __m128i*>(shuffles[chosen].data()));
        _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                         _mm_shuffle_epi8(_mm_unpacklo_epi64(bytes, backslashes), shuffle));
        to += 8 + std::popcount(chosen);
    }
    text = {from, text.end()};
    return to;
}
#endif

}  // namespace

void appendString(Appender& out, std::string_view text) {
    constexpr std::size_t blockSize = 512;
    out += '"';
    for (std::size_t done = 0; done < text.size(); done += blockSize) {
        auto block = text.substr(done, blockSize);
        char* const start = out.room(6 * block.size());
        char* to = start;
#ifdef __x86_64__
        if (__builtin_cpu_supports("popcnt") && __builtin_cpu_supports("ssse3")) to = putEights(to, block);
#endif
        for (const char c : block) to = put(to, c);
        out.advance(static_cast<std::size_t>(to - start));
    }
    out += '"';
}

}  // namespace howdah::json
