#include <howdah/json.hpp>

#include <algorithm>
#include <bit>
#include <cstring>

namespace howdah::json {
namespace {

static_assert(std::endian::native == std::endian::little);

/// How many of eight bytes come before the first that needs an escape.
std::size_t plainBytes(std::uint64_t word) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    const std::uint64_t borrows = (word - ones * 0x20) | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    return static_cast<std::size_t>(std::countr_zero(borrows & ~word & ones * 0x80)) / 8;
}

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

}  // namespace

void appendString(Appender& out, std::string_view text) {
    constexpr std::size_t blockSize = 512;
    out += '"';
    for (std::size_t done = 0; done < text.size(); done += blockSize) {
        const auto block = text.substr(done, blockSize);
        char* const start = out.room(6 * block.size());
        char* to = start;
        const char* from = block.begin();
        while (block.end() - from >= 8) {
            std::uint64_t word = 0;
            std::memcpy(&word, from, sizeof word);
            std::memcpy(to, &word, sizeof word);
            const auto plain = plainBytes(word);
            from += plain;
            to += plain;
            if (plain < sizeof word) to = put(to, *from++);
        }
        while (from != block.end()) to = put(to, *from++);
        out.advance(static_cast<std::size_t>(to - start));
    }
    out += '"';
}

Writer& Writer::key(std::string_view name) {
    string(name);
    out_ += ':';
    afterValue_ = false;
    return *this;
}

Writer& Writer::string(std::string_view text) {
    separate();
    Appender appender(out_);
    appendString(appender, text);
    return *this;
}

Writer& Writer::raw(std::string_view json) {
    separate();
    out_ += json;
    return *this;
}

Writer& Writer::open(char bracket) {
    separate();
    out_ += bracket;
    afterValue_ = false;
    return *this;
}

Writer& Writer::close(char bracket) {
    out_ += bracket;
    afterValue_ = true;
    return *this;
}

void Writer::separate() {
    if (afterValue_) out_ += ',';
    afterValue_ = true;
}

std::string canonical(Value value) {
    std::string text;
    Writer out(text);
    if (value.is(Kind::object)) {
        auto members = value.members();
        std::ranges::stable_sort(members, {}, &Member::key);
        out.beginObject();
        for (const auto& member : members) out.key(member.key).raw(canonical(member.value));
        out.endObject();
    } else if (value.is(Kind::array)) {
        out.beginArray();
        for (const auto& element : value.elements()) out.raw(canonical(element));
        out.endArray();
    } else if (value.is(Kind::string)) {
        out.string(value.string());
    } else {
        out.raw(value.text());
    }
    return text;
}

}  // namespace howdah::json
