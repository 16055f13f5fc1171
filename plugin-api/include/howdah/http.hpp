#pragma once

#include <howdah/error.hpp>
#include <howdah/routine.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace howdah {

/// An HTTP request, read whole. Lifetime: the exchange.
struct Request {
    struct Field {
        std::string_view name;
        std::string_view value;
    };

    std::string_view method;
    /// Both are still percent-encoded.
    std::string_view path;
    std::string_view query;
    std::vector<Field> headers;
    std::string body;

    /// The first field of that name, in any case.
    std::optional<std::string_view> header(std::string_view name) const;
    /// False if the request says that its body is something other than JSON.
    bool mayBeJson() const;
};

/// A 405, unless the verb is GET or HEAD.
Failure onlyGet(const Request& request);

/// The host adds Date and the framing, and leaves the body out for HEAD.
struct Response {
    int status = 200;
    std::string contentType;
    /// Control characters in a value are sent as spaces.
    std::vector<Header> headers;
    std::string body;

    /// Replaces everything with the error, as application/problem+json.
    void fail(const Error& error);
};

}  // namespace howdah
