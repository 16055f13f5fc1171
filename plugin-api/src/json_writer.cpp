#include <howdah/json.hpp>

#include <cstring>

namespace howdah::json {
namespace {

bool needsEscape(char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == '"' || c == '\\';
}

/// The same test on eight bytes at once.
bool anyNeedsEscape(const char* eightBytes) {
    constexpr std::uint64_t ones = 0x0101010101010101;
    std::uint64_t word = 0;
    std::memcpy(&word, eightBytes, sizeof word);
    const std::uint64_t borrows = (word - ones * 0x20) | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones);
    return (borrows & ~word & ones * 0x80) != 0;
}

void appendEscape(std::string& out, char c) {
    constexpr std::string_view hex = "0123456789abcdef";
    out += '\\';
    switch (c) {
    case '"':
    case '\\':
        out += c;
        break;
    case '\n':
        out += 'n';
        break;
    case '\r':
        out += 'r';
        break;
    case '\t':
        out += 't';
        break;
    default:
        out.append("u00").append(1, hex[c >> 4]).append(1, hex[c & 0xF]);
    }
}

}  // namespace

void appendEscaped(std::string& out, std::string_view text) {
    const char* const end = text.end();
    for (const char* at = text.begin(); at != end;) {
        const char* const start = at;
        while (end - at >= 8 && !anyNeedsEscape(at)) at += 8;
        while (at != end && !needsEscape(*at)) ++at;
        out.append(start, static_cast<std::size_t>(at - start));
        if (at != end) appendEscape(out, *at++);
    }
}

void appendString(std::string& out, std::string_view text) {
    out += '"';
    appendEscaped(out, text);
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
    appendString(out_, text);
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

}  // namespace howdah::json
