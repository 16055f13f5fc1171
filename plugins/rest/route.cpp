#include "route.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace howdah::rest {
namespace {

std::string segmentFor(std::string_view name) {
    std::string segment = lower(name);
    std::erase(segment, '"');
    std::ranges::replace_if(
        segment, [](char c) { return c == '_' || c == ' '; }, '-');
    return segment;
}

std::string pathOf(const Routine& routine, const std::string& prefix) {
    if (!routine.endpoint.path.empty()) return routine.endpoint.path;
    const bool inSchema = !routine.schema.empty() && routine.schema != "public";
    return fmt::format("{}{}/{}", prefix, inSchema ? "/" + segmentFor(routine.schema) : "", segmentFor(routine.name));
}

Segment readSegment(std::string_view text, const Routine& routine) {
    if (text.find_first_of("{}?#") == std::string_view::npos) return {lower(text)};
    auto name = text.starts_with('{') && text.ends_with('}') ? text.substr(1, text.size() - 2) : std::string_view();
    const bool optional = name.ends_with('?');
    if (optional) name.remove_suffix(1);
    const auto parameter = routine.findParameter(name);
    if (!parameter) {
        throw Fault(fmt::format("The path segment {} is neither plain text nor a parameter.", text),
                    "Write a placeholder as a whole segment that names a parameter, as in /orders/{id}.");
    }
    if (!routine.parameters[*parameter].fromRequest()) {
        throw Fault(fmt::format("The path takes {}, which the server fills in.", text), "Take it out of the path.");
    }
    if (optional && !routine.parameters[*parameter].optional) {
        throw Fault(fmt::format("The segment {} is optional, but its parameter is not.", text), "Give it a default.");
    }
    return {{}, parameter, optional};
}

std::string_view mediaTypeOf(Content content) {
    switch (content) {
    case Content::nothing:
        return {};
    case Content::text:
        return "text/plain; charset=utf-8";
    case Content::bytes:
        return "application/octet-stream";
    default:
        return "application/json";
    }
}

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
      content(contentOf(served)),
      contentType(mediaTypeOf(content)) {
    for (const auto text : split(path, "/")) {
        Segment segment = readSegment(text, routine);
        if (!segments.empty() && segments.back().optional && !segment.optional) {
            throw Fault("An optional path segment stands before one that is not.", "Move it to the end of the path.");
        }
        if (segment.parameter && !takesByName(*segment.parameter)) {
            throw Fault(fmt::format("The parameter in {} is given a value twice.", text), "Use it in one place.");
        }
        segments.push_back(std::move(segment));
    }
    for (const auto& header : routine.endpoint.headers)
        headers.emplace_back(header, routine, options.variables, report);
}

bool Route::takesByName(std::size_t parameter) const {
    return routine.parameters[parameter].fromRequest() && routine.endpoint.bodyParameter != parameter &&
           std::ranges::none_of(segments, [&](const Segment& segment) { return segment.parameter == parameter; });
}

bool ambiguous(const Route& a, const Route& b) {
    // Only the overloads of one function share a route, and only if they read their names from the same place.
    const bool overloads =
        a.routine.oid != 0 && a.routine.schema == b.routine.schema && a.routine.name == b.routine.name;
    return !overloads || a.routine.endpoint.input != b.routine.endpoint.input ||
           (takesRequiredOf(a, b) && takesRequiredOf(b, a));
}

}  // namespace howdah::rest
