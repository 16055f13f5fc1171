#pragma once

#include <map>
#include <string>

namespace howdah::host {

/// What `@error_code_policy` picks: an answer for each SQLSTATE that it names.
struct ErrorRule {
    int status = 0;
    /// Empty for PostgreSQL's own message.
    std::string title;
};
using ErrorPolicy = std::map<std::string, ErrorRule, std::less<>>;

/// The annotations that only the host's call path reads.
struct Policy {
    const ErrorPolicy* errors = nullptr;
    /// The request's headers go into the setting request.headers.
    bool headersInContext = false;
    /// Rows after which output is sent on. Zero goes by size alone.
    std::size_t bufferRows = 0;
};

}  // namespace howdah::host
