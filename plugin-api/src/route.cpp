#include <howdah/route.hpp>

#include <howdah/report.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah {
namespace {

std::string segmentFor(std::string_view name) {
    std::string segment = lower(name);
    std::erase(segment, '"');
    std::ranges::replace_if(
        segment, [](char c) { return c == '_' || c == ' '; }, '-');
    return segment;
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

}  // namespace

std::string routePrefix(Settings& settings) {
    const auto stated = settings.text("rest.prefix", "/api");
    std::string prefix;
    for (const auto segment : split(stated, "/")) {
        if (!isWord(segment, "_-.")) settings.refuse("rest.prefix", "must be a plain path, such as /api");
        prefix.append("/").append(segment);
    }
    return prefix;
}

std::string pathOf(const Routine& routine, std::string_view prefix) {
    if (!routine.endpoint.path.empty()) return routine.endpoint.path;
    const bool inSchema = !routine.schema.empty() && routine.schema != "public";
    return fmt::format("{}{}/{}", prefix, inSchema ? "/" + segmentFor(routine.schema) : "", segmentFor(routine.name));
}

std::vector<Segment> segmentsOf(std::string_view path, const Routine& routine) {
    std::vector<Segment> segments;
    for (const auto text : split(path, "/")) {
        Segment segment = readSegment(text, routine);
        if (!segments.empty() && segments.back().optional && !segment.optional) {
            throw Fault("An optional path segment stands before one that is not.", "Move it to the end of the path.");
        }
        const bool repeated = std::ranges::count(segments, segment.parameter, &Segment::parameter) > 0;
        if (segment.parameter && (repeated || segment.parameter == routine.endpoint.bodyParameter)) {
            throw Fault(fmt::format("The parameter in {} is given a value twice.", text), "Use it in one place.");
        }
        segments.push_back(std::move(segment));
    }
    return segments;
}

bool takesByName(const Routine& routine, std::span<const Segment> segments, std::size_t parameter) {
    return routine.parameters[parameter].fromRequest() && routine.endpoint.bodyParameter != parameter &&
           std::ranges::count(segments, parameter, &Segment::parameter) == 0;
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

std::string_view statedMediaTypeOf(const Routine& routine) {
    const auto& headers = routine.endpoint.headers;
    const auto stated = std::ranges::find(headers, "Content-Type", &Header::name);
    return stated == headers.end() ? "" : trim(cut(stated->value, ';').first);
}

std::string_view summaryOf(const Routine& routine) {
    return routine.prose.empty() ? routine.toolDescription() : std::string_view(routine.prose);
}

}  // namespace howdah
