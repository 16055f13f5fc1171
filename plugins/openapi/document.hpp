#pragma once

#include <howdah/error.hpp>

#include <span>

namespace howdah::openapi {

struct Options {
    std::string prefix;
    std::string title;
    std::string version;
    /// Empty without OAuth.
    std::string issuer;
};

/// OpenAPI 3.1 for those routines. `challenge` says how a caller can sign in.
std::string writeDocument(std::span<const Routine* const> routines, const Options& options, const Error& challenge);

}  // namespace howdah::openapi
