#include "route.hpp"

#include <algorithm>

namespace howdah::rest {
namespace {

/// Whether `other` takes every name that `route` requires.
bool takesRequiredOf(const Route& other, const Route& route) {
    const auto& parameters = route.routine.parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].optional || !route.takesByName(i)) continue;
        const auto& theirs = other.routine.parameters;
        const auto same = std::ranges::find(theirs, parameters[i].name, &Parameter::name);
        if (same == theirs.end() || !other.takesByName(same - theirs.begin())) return false;
    }
    return true;
}

}  // namespace

Route::Route(const Routine& served, const Options& options, Report& report)
    : routine(served),
      path(pathOf(served, options.prefix)),
      segments(segmentsOf(path, served)),
      content(contentOf(served)),
      contentType(mediaTypeOf(content)) {
    for (const auto& header : routine.endpoint.headers)
        headers.emplace_back(header, routine, options.variables, report);
}

bool ambiguous(const Route& a, const Route& b) {
    // Only the overloads of one function share a route, and only if they read their names from the same place.
    const bool overloads =
        a.routine.oid != 0 && a.routine.schema == b.routine.schema && a.routine.name == b.routine.name;
    return !overloads || a.routine.endpoint.input != b.routine.endpoint.input ||
           (takesRequiredOf(a, b) && takesRequiredOf(b, a));
}

}  // namespace howdah::rest
