#include <howdah/url.hpp>

#include <boost/url/encode.hpp>
#include <boost/url/grammar/lut_chars.hpp>
#include <boost/url/pct_string_view.hpp>

namespace howdah {

namespace urls = boost::urls;

std::optional<std::string> percentDecode(std::string_view text, UrlPart part) {
    const auto encoded = urls::make_pct_string_view(text);
    if (!encoded) return std::nullopt;
    return encoded->decode(urls::encoding_opts(part == UrlPart::query));
}

std::string percentEncode(std::string_view text, std::string_view unsafe) {
    urls::grammar::lut_chars safe(' ');
    for (char c = '!'; c <= '~'; ++c) safe = safe + c;
    for (const char c : unsafe) safe = safe - c;
    // Boost.URL insists that the escape character is itself escaped.
    return urls::encode(text, safe - '%');
}

}  // namespace howdah
