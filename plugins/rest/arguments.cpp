#include "arguments.hpp"

#include <howdah/json.hpp>

#include <fmt/format.h>
#include <howdah/url.hpp>

#include <algorithm>
#include <set>

namespace howdah::rest {
namespace {

/// No route is deeper, so nothing is lost by reading no further.
constexpr std::size_t mostSegments = 256;

Error badEncoding(std::string_view text) {
    return {.status = 400,
            .cause = fmt::format("\"{}\" has a % without two hex digits after it.", excerpt(text)),
            .fix = "Write a percent sign as %25."};
}

Failure readQuery(std::string_view query, std::vector<Argument>& arguments) {
    while (!query.empty()) {
        const auto [pair, rest] = cut(query, '&');
        query = rest;
        if (pair.empty()) continue;
        auto name = percentDecode(cut(pair, '=').first, UrlPart::query);
        auto value = percentDecode(cut(pair, '=').second, UrlPart::query);
        if (!name || !value) return badEncoding(pair);
        arguments.push_back({*std::move(name), Argument::Form::text, {}, std::move(value)});
    }
    return std::nullopt;
}

Failure readBody(const Request& request, std::vector<Argument>& arguments) {
    if (!request.mayBeJson()) {
        return Error{.status = 415, .cause = "The body must be JSON.", .fix = "Send Content-Type: application/json."};
    }
    const auto parsed = json::parse(request.body);
    if (!parsed.value) return Error{.status = 400, .cause = "The body is not valid JSON: " + parsed.problem + "."};
    if (!parsed.value->is(json::Kind::object)) {
        return Error{.status = 400, .cause = "The body must be a JSON object, with a member for each parameter."};
    }
    for (auto& member : parsed.value->members()) {
        arguments.push_back({std::move(member.key), Argument::Form::json, member.value.text()});
    }
    return std::nullopt;
}

std::set<std::string_view> namesOf(std::span<const Argument> arguments) {
    std::set<std::string_view> names;
    for (const auto& argument : arguments) names.insert(argument.name);
    return names;
}

bool takesExactly(const Route& route, const std::set<std::string_view>& names) {
    std::size_t taken = 0;
    for (std::size_t i = 0; const auto& parameter : route.routine.parameters) {
        if (!route.takesByName(i++)) continue;
        if (!names.contains(parameter.name) && !parameter.optional) return false;
        taken += names.count(parameter.name);
    }
    return taken == names.size();
}

}  // namespace

Failure readSegments(std::string_view path, std::vector<std::string>& segments) {
    if (path.starts_with('/')) path.remove_prefix(1);
    segments.reserve(4);
    while (!path.empty() && segments.size() < mostSegments) {
        const auto [encoded, rest] = cut(path, '/');
        auto segment = percentDecode(encoded, UrlPart::path);
        if (!segment) return badEncoding(encoded);
        segments.push_back(*std::move(segment));
        path = rest;
    }
    return std::nullopt;
}

Failure readNamedArguments(const Request& request, const Endpoint& endpoint, std::vector<Argument>& arguments) {
    if (endpoint.input != Endpoint::Input::query && !trim(request.body).empty()) {
        if (auto failure = readBody(request, arguments)) return failure;
    }
    // Some clients send {} with every DELETE.
    const bool inQuery = endpoint.input != Endpoint::Input::body && arguments.empty();
    return inQuery ? readQuery(request.query, arguments) : std::nullopt;
}

const Route* chooseOverload(std::span<const Route* const> routes, std::span<const Argument> arguments) {
    const auto names = namesOf(arguments);
    const auto chosen = std::ranges::find_if(routes, [&](const Route* route) { return takesExactly(*route, names); });
    return chosen == routes.end() ? nullptr : *chosen;
}

Error noSuchOverload(std::span<const Route* const> routes, std::span<const Argument> arguments) {
    std::vector<std::string> forms;
    for (const Route* route : routes) {
        std::vector<std::string> names;
        for (std::size_t i = 0; const auto& parameter : route->routine.parameters) {
            if (route->takesByName(i++)) names.push_back(parameter.name + (parameter.optional ? "?" : ""));
        }
        forms.push_back(fmt::format("({})", fmt::join(names, ", ")));
    }
    const auto given = excerpt(fmt::format("{}", fmt::join(namesOf(arguments), ", ")));
    return {.status = 400,
            .cause = fmt::format("No overload takes the parameters ({}).", given),
            .fix = fmt::format("Send {}.", fmt::join(forms, " or "))};
}

void completeArguments(const Route& route, const Request& request, std::span<const std::string> segments,
                       std::vector<Argument>& arguments) {
    const auto& parameters = route.routine.parameters;
    const Endpoint& endpoint = route.routine.endpoint;
    for (std::size_t i = 0; i < segments.size(); ++i) {
        if (const auto index = route.segments[i].parameter) {
            arguments.push_back({parameters[*index].name, Argument::Form::text, {}, segments[i]});
        }
    }
    if (endpoint.queryNull != Endpoint::QueryNull::none) {
        const std::string_view null = endpoint.queryNull == Endpoint::QueryNull::word ? "null" : "";
        for (auto& argument : arguments) {
            if (argument.text && equalsIgnoringCase(*argument.text, null)) argument.text.reset();
        }
    }
    if (const auto index = endpoint.bodyParameter) {
        arguments.push_back({parameters[*index].name, Argument::Form::bytes, request.body});
    }
}

}  // namespace howdah::rest
