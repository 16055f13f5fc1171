#pragma once

#include <howdah/json.hpp>
#include <howdah/route.hpp>

namespace howdah::openapi {

/// What `@openapi` says.
struct Presence {
    /// Throws Fault.
    explicit Presence(const Routine& routine);

    bool hidden = false;
    std::vector<std::string> tags;
};

/// A routine at one of its paths. One with optional segments has several.
struct Form {
    const Routine* routine;
    /// All of the route's, of which this path has the first `depth`.
    std::vector<Segment> segments;
    std::size_t depth;
};

/// One verb at one path. Overloads make several forms, which OpenAPI can only show as one.
/// `placeholders` has the path's name for each segment that is one.
void writeOperation(json::Writer& out, std::span<const Form> forms, std::span<const std::string_view> placeholders,
                    std::string_view id);

}  // namespace howdah::openapi
