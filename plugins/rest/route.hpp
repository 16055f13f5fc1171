#pragma once

#include "header_template.hpp"

#include <howdah/route.hpp>

#include <string>
#include <vector>

namespace howdah::rest {

struct Options {
    /// Goes before the paths that are made from names. Empty, or starts with `/`.
    std::string prefix;
    Variables variables;
};

/// One routine's place among the paths.
struct Route {
    /// Throws Fault.
    Route(const Routine& served, const Options& options, Report& report);

    const Routine& routine;
    std::string path;
    std::vector<Segment> segments;
    std::vector<HeaderTemplate> headers;
    Content content;
    std::string_view contentType;

    bool takesByName(std::size_t parameter) const { return howdah::takesByName(routine, segments, parameter); }
};

/// Whether one request could be meant for either of two routes that have the same verb and path.
bool ambiguous(const Route& a, const Route& b);

}  // namespace howdah::rest
