#include "auth/credentials.hpp"
#include "auth/token.hpp"
#include "config/ini_settings.hpp"
#include "fuzz.hpp"
#include "http/request_parser.hpp"

namespace howdah::host {
namespace {

/// What the request comes to when it arrives in pieces of that size. Nothing unless it is whole and sound.
std::optional<std::string> read(std::string_view input, std::size_t piece) {
    static IniSettings settings({}, {"server.max_header_size=1KiB", "server.max_body_size=1KiB"});
    static const Limits limits(settings);
    RequestParser parser(limits);
    parser.reset();
    for (std::size_t used = 0, arrived = 0; arrived < input.size() && !parser.done() && !parser.failure();) {
        arrived = std::min(input.size(), arrived + piece);
        used += parser.feed(input.substr(used, arrived - used));
    }
    if (parser.failure()) require(isJson(problemDocument(*parser.failure())), "a refusal is JSON");
    if (parser.failure() || !parser.done()) return std::nullopt;

    const Request& request = parser.request();
    const Credentials credentials(request);
    std::string whole = std::string(request.path) + credentials.user + request.body;
    try {
        return whole + Token(credentials.token).claims;
    } catch (const TokenRefused&) {
        return whole;
    }
}

}  // namespace

HOWDAH_FUZZ {
    const auto atOnce = read(input, input.size());
    const auto inPieces = read(input, 7);
    require(!atOnce || !inPieces || atOnce == inPieces, "a request is the same in any pieces");
}

}  // namespace howdah::host
