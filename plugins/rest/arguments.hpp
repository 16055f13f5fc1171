#pragma once

#include "route.hpp"

#include <howdah/call.hpp>
#include <howdah/http.hpp>

#include <span>

/// From an HTTP request to a call's arguments.
namespace howdah::rest {

/// A path's decoded segments.
Failure readSegments(std::string_view path, std::vector<std::string>& segments);

/// The arguments that the request names, in its query or its JSON body. They point into the request.
Failure readNamedArguments(const Request& request, const Endpoint& endpoint, std::vector<Argument>& arguments);

/// The overload that takes exactly these names, or null.
const Route* chooseOverload(std::span<const Route* const> routes, std::span<const Argument> arguments);
Error noSuchOverload(std::span<const Route* const> routes, std::span<const Argument> arguments);

/// Adds what the route takes from the path and from the raw body, and applies its `@query_null`.
void completeArguments(const Route& route, const Request& request, std::span<const std::string> segments,
                       std::vector<Argument>& arguments);

}  // namespace howdah::rest
