#pragma once

#include <howdah/http.hpp>

#include <string>
#include <string_view>

namespace howdah::host {

/// What a request offers as proof.
struct Credentials {
    enum class Kind { none, basic, bearer, cookie, unreadable };

    explicit Credentials(const Request& request);

    /// A browser sends these by itself, even on a request that another site has made it send.
    bool ambient() const { return kind == Kind::basic || kind == Kind::cookie; }

    Kind kind = Kind::none;
    std::string user;
    std::string password;
    /// Points into the request.
    std::string_view token;
};

/// Sets the sign-in cookie. With an empty token, removes it.
Header sessionCookie(std::string_view token, long seconds, bool secure);
/// A Cookie header's value without the sign-in cookie.
std::string otherCookies(std::string_view cookies);

}  // namespace howdah::host
