#pragma once

#include <howdah/routine.hpp>

#include <optional>
#include <string>
#include <vector>

namespace howdah {

/// Why a request failed. Everything in it is fit for the caller to read; each protocol renders it its own way.
struct Error {
    /// The HTTP status that says the same.
    int status = 500;
    std::string cause;
    /// What the caller can do about it, or PostgreSQL's HINT.
    std::string fix;
    std::string sqlState;
    /// PostgreSQL's DETAIL.
    std::string detail;
    /// Where in a statement of the caller's own, in characters from 1. Zero if nowhere.
    std::size_t position = 0;
    /// The id under which the log has what the caller may not see.
    std::string reference;
    /// What the routine warned of before it failed.
    std::vector<std::string> warnings;
    /// Such as a challenge, or Retry-After.
    std::vector<Header> headers;
    /// The routine has changed, and the call had no effect. See Exchange::serveAgain().
    bool outdated = false;
};

/// How often one request may start over after an outdated error.
inline constexpr int mostRestarts = 8;

/// Nothing on success.
using Failure = std::optional<Error>;

/// For a result that is larger than `cap` bytes.
Error resultTooLarge(std::size_t cap);

/// The error as an RFC 9457 problem document.
std::string problemDocument(const Error& error);

}  // namespace howdah
