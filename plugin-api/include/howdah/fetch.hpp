#pragma once

#include <howdah/routine.hpp>

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace howdah {

/// One outgoing HTTP or HTTPS request. Redirects are not followed, and certificates are checked.
struct Fetch {
    std::string url;
    std::string method = "GET";
    std::vector<Header> headers;
    std::string body;
    std::chrono::steady_clock::time_point deadline;
    std::size_t maxSize = std::size_t{1} << 20U;
    /// If set, it is asked as the body grows whether what is there will do.
    std::function<bool(std::string_view body)> enough;
};

struct Fetched {
    int status = 0;
    /// Names are in lower case.
    std::vector<Header> headers;
    std::string body;

    std::string header(std::string_view name) const;
};

/// Its message names the cause, and never a header's value.
struct FetchError : std::runtime_error {
    using std::runtime_error::runtime_error;
};
struct FetchTooLarge : FetchError {
    FetchTooLarge() : FetchError("the answer is too large") {}
};

/// Blocks, so keep it off the event loops. Throws FetchError. Thread: any.
Fetched fetch(const Fetch& request);

/// Whether the URL is HTTPS, or HTTP to this machine.
bool isSecureUrl(const std::string& url);

}  // namespace howdah
