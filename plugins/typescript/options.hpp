#pragma once

#include <howdah/routine.hpp>

namespace howdah::typescript {

std::vector<Keyword> keywords();

/// What a routine's `@tsclient` lines say.
struct Options {
    /// Throws Fault.
    explicit Options(const Routine& routine);

    bool included;
    /// Empty for none.
    std::string module;
    bool statusCode;
    bool events;
    bool parseUrl;
    bool parseRequest;
    bool urlOnly;
    bool exportUrl;
};

}  // namespace howdah::typescript
