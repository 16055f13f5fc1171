#include "auth/credentials.hpp"

#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::host {
namespace {

constexpr std::string_view cookieName = "howdah_session";

bool isOurs(std::string_view cookie) {
    return trim(cut(cookie, '=').first) == cookieName;
}

}  // namespace

Credentials::Credentials(const Request& request) {
    if (const auto authorization = request.header("Authorization")) {
        const auto [scheme, value] = cut(*authorization, ' ');
        kind = Kind::unreadable;
        if (equalsIgnoringCase(scheme, "Bearer")) {
            kind = Kind::bearer;
            token = trim(value);
        } else if (equalsIgnoringCase(scheme, "Basic")) {
            // libpq would end a name or a password at a NUL.
            const auto pair = fromBase64(trim(value)).value_or("");
            if (pair.find(':') == std::string::npos || pair.find('\0') != std::string::npos || !isUtf8(pair)) return;
            kind = Kind::basic;
            std::tie(user, password) = cut(pair, ':');
        }
        return;
    }
    for (const auto cookie : split(request.header("Cookie").value_or(""), ";")) {
        if (!isOurs(cookie)) continue;
        kind = Kind::cookie;
        token = trim(cut(cookie, '=').second);
    }
}

Header sessionCookie(std::string_view token, long seconds, bool secure) {
    return {"Set-Cookie", fmt::format("{}={}; Max-Age={}; Path=/; HttpOnly; SameSite=Strict{}", cookieName, token,
                                      seconds, secure ? "; Secure" : "")};
}

std::string otherCookies(std::string_view cookies) {
    std::vector<std::string_view> kept;
    for (const auto cookie : split(cookies, ";")) {
        if (!isOurs(cookie)) kept.push_back(trim(cookie));
    }
    return fmt::format("{}", fmt::join(kept, "; "));
}

}  // namespace howdah::host
