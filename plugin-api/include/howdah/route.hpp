#pragma once

#include <howdah/routine.hpp>
#include <howdah/settings.hpp>
#include <span>

/// Where a routine is found over HTTP, for every plugin that has to know.
namespace howdah {

/// `[rest] prefix`: empty, or starting with `/`.
std::string routePrefix(Settings& settings);

/// The path that the comment states, or else one made from the routine's name.
std::string pathOf(const Routine& routine, std::string_view prefix);

struct Segment {
    /// In lower case. Empty for a placeholder.
    std::string literal;
    std::optional<std::size_t> parameter;
    bool optional = false;
};

/// Throws Fault.
std::vector<Segment> segmentsOf(std::string_view path, const Routine& routine);

/// Whether callers name the parameter, in the query or the body.
bool takesByName(const Routine& routine, std::span<const Segment> segments, std::size_t parameter);

/// The media type of such a result, unless the comment states another.
std::string_view mediaTypeOf(Content content);
/// That of the comment's Content-Type, without its parameters. It may hold a placeholder. Empty if there is none.
std::string_view statedMediaTypeOf(const Routine& routine);
/// For people who call the route: the comment's prose, or else what it tells an agent.
std::string_view summaryOf(const Routine& routine);

}  // namespace howdah
