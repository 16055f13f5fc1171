#include "view.hpp"

#include "arguments.hpp"
#include "router.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

namespace howdah::rest {
namespace {

void writeHead(Response& response, const Route& route, const Call& call) {
    response.contentType = route.contentType;
    for (const auto& header : route.headers) {
        auto value = header.expand(call.values);
        if (header.name() != "Content-Type") {
            response.headers.push_back({header.name(), std::move(value)});
        } else if (!value.empty()) {
            response.contentType = std::move(value);
        }
    }
}

void writeSuccess(Response& response, const Route& route, const Outcome& outcome) {
    response.headers.insert(response.headers.end(), outcome.headers.begin(), outcome.headers.end());
    if (!outcome.mediaType.empty()) response.contentType = outcome.mediaType;
    const bool null = outcome.kind == Outcome::Kind::null;
    const auto onNull = route.routine.endpoint.nullResult;
    if (null && onNull == Endpoint::NullResult::word) response.body = "null";
    if (route.content == Content::nothing || outcome.bypassed || (null && onNull == Endpoint::NullResult::noContent)) {
        response.status = 204;
        response.contentType.clear();
    }
}

/// The tag is weak, since the body may be compressed.
void applyEntityTag(const Request& request, Response& response, const std::string& digest) {
    const auto isTag = [](const Header& header) { return equalsIgnoringCase(header.name, "ETag"); };
    if ((request.method != "GET" && request.method != "HEAD") || std::ranges::any_of(response.headers, isTag)) return;
    const auto tag = '"' + digest + '"';
    response.headers.push_back({"ETag", "W/" + tag});
    const auto held = request.header("If-None-Match").value_or("");
    if (held == "*" || held.find(tag) != std::string_view::npos) response.status = 304;
}

void writeFailure(Exchange& exchange, const Error& error) {
    if (error.outdated && exchange.serveAgain()) return;
    if (exchange.started()) exchange.abort();
    exchange.response().fail(error);
}

Error wrongVerb(const Router::Match& match) {
    const auto allowed = fmt::format("{}", fmt::join(match.otherVerbs, ", "));
    return {.status = 405, .cause = "This path takes " + allowed + ".", .headers = {{"Allow", allowed}}};
}

Fault collision(const Route& route, const Route& other) {
    return {fmt::format("It and {} both claim {} {}.", other.routine.place, route.routine.endpoint.verb, route.path),
            "Give one of them another path or verb. Overloads can share one if their parameter names tell them apart."};
}

/// The caller learns nothing about the parameters of what they may not call.
Task<Failure> refuseOverloads(Session& session, std::span<const Route* const> routes,
                              std::span<const Argument> arguments, Failure unreadable) {
    std::vector<const Route*> admitted;
    Failure refusal;
    for (const Route* route : routes) {
        Failure failure = co_await session.admit(route->routine);
        if (!failure) admitted.push_back(route);
        if (failure && !refusal) refusal = std::move(failure);
    }
    if (admitted.empty()) co_return refusal;
    if (!unreadable) unreadable = noSuchOverload(admitted, arguments);
    session.record(admitted.front()->routine.place, std::chrono::steady_clock::now(), unreadable);
    co_return unreadable;
}

class RestView final : public View {
public:
    RestView(const Catalog& catalog, const Options& options, Report& report) {
        for (const Routine* routine : catalog.routines) {
            try {
                if (routine->endpoint.exposed) add(routes_.emplace_back(*routine, options, report), catalog, report);
            } catch (const Fault& fault) {
                report.fault(routine->place, fault);
            }
        }
    }

    Task<bool> serve(Exchange& exchange) const override {
        const Request& request = exchange.request();
        std::vector<std::string> segments;
        Failure failure = readSegments(request.path, segments);
        if (!failure) {
            const auto match = router_.find(request.method, segments);
            if (match.routes.empty() && match.otherVerbs.empty()) co_return false;
            if (match.routes.empty()) {
                failure = wrongVerb(match);
            } else {
                failure = co_await call(exchange, match.routes, segments);
            }
        }
        if (failure) writeFailure(exchange, *failure);
        co_return true;
    }

    std::vector<Listing> listings() const override {
        std::vector<Listing> listings;
        for (const auto& route : routes_) listings.push_back({route.routine.endpoint.verb, route.path, &route.routine});
        std::ranges::stable_sort(listings, {}, &Listing::name);
        return listings;
    }

private:
    void add(const Route& route, const Catalog& catalog, Report& report) {
        if (std::ranges::count(catalog.reservedPaths, "/" + lower(trim(route.path, "/"))) > 0) {
            throw Fault("The path " + route.path + " is the server's own.", "Choose another.");
        }
        for (const Route* other : router_.add(route)) {
            report.fault(route.routine.place, collision(route, *other));
            report.fault(other->routine.place, collision(*other, route));
        }
    }

    static Task<Failure> call(Exchange& exchange, std::span<const Route* const> routes,
                              const std::vector<std::string>& segments) {
        std::vector<Argument> arguments;
        Failure failure;
        const Route* route = routes.front();
        if (routes.size() > 1) {
            failure = readNamedArguments(exchange.request(), route->routine.endpoint, arguments);
            route = failure ? nullptr : chooseOverload(routes, arguments);
            if (route == nullptr)
                co_return co_await refuseOverloads(exchange.session(), routes, arguments, std::move(failure));
        }
        if (Failure refusal = co_await exchange.session().admit(route->routine)) co_return refusal;
        if (routes.size() == 1) failure = readNamedArguments(exchange.request(), route->routine.endpoint, arguments);
        if (failure) {
            exchange.session().record(route->routine.place, std::chrono::steady_clock::now(), failure);
            co_return failure;
        }
        completeArguments(*route, exchange.request(), segments, arguments);

        Response& response = exchange.response();
        Call call(route->routine, response.body);
        call.arguments = std::move(arguments);
        call.plain = true;
        const auto drain = [&] {
            if (!exchange.started()) writeHead(response, *route, call);
            return exchange.flush();
        };
        call.drain = std::cref(drain);
        Outcome outcome = co_await exchange.session().execute(call);
        if (!outcome.failure && !exchange.started()) {
            writeHead(response, *route, call);
            writeSuccess(response, *route, outcome);
            if (!outcome.digest.empty()) applyEntityTag(exchange.request(), response, outcome.digest);
        }
        co_return std::move(outcome.failure);
    }

    std::deque<Route> routes_;
    Router router_;
};

}  // namespace

std::unique_ptr<View> makeView(const Catalog& catalog, const Options& options, Report& report) {
    return std::make_unique<RestView>(catalog, options, report);
}

}  // namespace howdah::rest
