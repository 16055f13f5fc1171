#include "streams.hpp"

#include "publisher.hpp"

#include <howdah/event_stream.hpp>
#include <howdah/url.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::events {
namespace {

/// The same for two paths that differ only in case, or in their placeholders' names.
std::string shapeOf(std::string_view path) {
    std::string shape;
    for (const auto segment : split(path, "/")) shape += "/" + (segment.starts_with('{') ? "{}" : lower(segment));
    return shape;
}

std::optional<Values> match(const std::vector<Segment>& segments, const Routine& routine,
                            std::span<const std::string_view> given) {
    if (given.size() != segments.size()) return std::nullopt;
    Values values;
    for (std::size_t i = 0; i < segments.size(); ++i) {
        const auto text = percentDecode(given[i], UrlPart::path);
        const auto parameter = segments[i].parameter;
        if (!text || (!parameter && lower(*text) != segments[i].literal)) return std::nullopt;
        if (parameter)
            values.emplace_back(lower(routine.parameters[*parameter].name),
                                comparable(*text, routine.parameters[*parameter].type));
    }
    return values;
}

/// Only PostgreSQL knows a SQL default, so the event of a call that left the value out would reach no stream.
void refuseUnknownValues(std::span<const Segment> segments, const Routine& owner, const Routine& publisher,
                         Report& report) {
    for (const auto& segment : segments) {
        const auto index =
            segment.parameter ? publisher.findParameter(owner.parameters[*segment.parameter].name) : std::nullopt;
        if (!index || !publisher.parameters[*index].optional || publisher.parameters[*index].fallback) continue;
        const auto& name = publisher.parameters[*index].sqlName;
        report.fault(publisher.place, {"A stream's path is narrowed by " + name + ", which has a SQL default.",
                                       "State it in the comment too, as in @param " + name + " default 1."});
    }
}

Task<> relay(Outlet& outlet, std::shared_ptr<Board::Listener> listener, std::time_t until) {
    co_await relayEvents(outlet, listener->mailbox, until);
}

}  // namespace

Streams::Streams(const Catalog& catalog, const Options& options, Board& board, Report& report)
    : options_(options), board_(board) {
    for (const Routine* routine : catalog.routines) {
        try {
            const SseLines lines(*routine);
            if (lines.publishes) publishers_[lines.topic].push_back(routine);
            if (!lines.streamPath) continue;
            auto path = fmt::format("/{}/{}", trim(pathOf(*routine, options.prefix), "/"), *lines.streamPath);
            std::erase(path, '?');
            Stream stream{routine, path, segmentsOf(path, *routine), lines.topic};
            if (stream.segments.back().parameter)
                throw Fault("A stream's path must end in plain text.", "Write it as in: @sse {id}/updates.");
            streams_.emplace(stream.segments.back().literal, stream);
        } catch (const Fault& fault) {
            report.fault(routine->place, fault);
        }
    }
    for (auto& entry : streams_) {
        Stream& stream = entry.second;
        auto terms = stream.path + stream.topic + stream.routine->accessFingerprint();
        for (const Routine* publisher : publishers_[stream.topic]) {
            terms += publisher->place + publisher->accessFingerprint();
            refuseUnknownValues(stream.segments, *stream.routine, *publisher, report);
        }
        stream.terms = TextHash()(terms);
    }
    if (!streams_.empty()) refuseCollisions(catalog, report);
}

void Streams::refuseCollisions(const Catalog& catalog, Report& report) const {
    std::multimap<std::string, const Routine*> claims;
    for (const auto& entry : streams_) claims.emplace(shapeOf(entry.second.path), entry.second.routine);
    for (const Routine* routine : catalog.routines) {
        if (!routine->endpoint.exposed || routine->endpoint.verb != "GET") continue;
        // Streams are asked first, so one with a placeholder would hide a route that spells it out.
        const auto path = lower(pathOf(*routine, options_.prefix));
        const auto pieces = split(path, "/");
        for (auto [each, end] = streams_.equal_range(pieces.empty() ? "" : std::string(pieces.back())); each != end;
             ++each) {
            const Stream& stream = each->second;
            if (match(stream.segments, *stream.routine, pieces)) claims.emplace(shapeOf(stream.path), routine);
        }
    }
    for (const auto& entry : streams_) {
        const auto [first, end] = claims.equal_range(shapeOf(entry.second.path));
        if (std::next(first) == end) continue;
        const Fault collision("More than one routine claims GET " + entry.second.path + ".",
                              "Give the stream another path, as in @sse updates.");
        for (auto claim = first; claim != end; ++claim) report.fault(claim->second->place, collision);
    }
}

std::vector<Listing> Streams::listings() const {
    std::vector<Listing> listings;
    for (const auto& entry : streams_) listings.push_back({"events", entry.second.path, entry.second.routine});
    return listings;
}

void Streams::published() const {
    std::set<std::size_t> terms;
    for (const auto& entry : streams_) terms.insert(entry.second.terms);
    board_.keepOnly(std::move(terms));
}

Task<bool> Streams::serve(Exchange& exchange) const {
    const Request& request = exchange.request();
    if (request.method != "GET" && request.method != "HEAD") co_return false;
    const auto path = trim(request.path, "/");
    const Stream* best = nullptr;
    Values values;
    for (auto [each, end] = streams_.equal_range(lower(path.substr(path.rfind('/') + 1))); each != end; ++each) {
        auto found = match(each->second.segments, *each->second.routine, split(path, "/"));
        if (!found || (best != nullptr && found->size() >= values.size())) continue;
        best = &each->second;
        values = *std::move(found);
    }
    if (best == nullptr) co_return false;
    if (const Failure failure = co_await open(exchange, *best, std::move(values))) exchange.response().fail(*failure);
    co_return true;
}

Task<Failure> Streams::open(Exchange& exchange, const Stream& stream, Values values) const {
    Session& session = exchange.session();
    if (Failure failure = co_await session.admit(*stream.routine)) co_return failure;
    if (board_.listenerCount() >= options_.mostStreams) co_return tooManyStreams();
    // A routine's own users count nowhere else.
    const bool ownUsers = stream.routine->access.httpOnly;
    auto callable = ownUsers ? std::vector<const Routine*>() : publishers_.at(stream.topic);
    callable.push_back(stream.routine);
    if (!ownUsers) {
        if (Failure failure = co_await session.keepCallable(callable)) co_return failure;
    }
    if (std::ranges::count(callable, stream.routine) == 0)
        co_return Error{.status = 403, .cause = "The caller may not run the routine of this stream."};
    if (Failure failure = co_await session.loadRoles()) co_return failure;

    Interest interest{stream.topic,      session.caller(), {}, comparable(exchange.request().query),
                      std::move(values), stream.terms};
    for (const Routine* routine : callable) interest.publishers.insert(routine->place);
    auto until = interest.caller.expires;
    if (ownUsers || interest.caller.kind == Caller::Kind::databaseLogin)
        until = std::time(nullptr) + options_.longestLogin / std::chrono::seconds(1);

    const auto loop = co_await boost::asio::this_coro::executor;
    const auto listener = std::make_shared<Board::Listener>(board_, loop, std::move(interest));
    beginEvents(exchange.response());
    exchange.response().body = ": connected\n\n";
    exchange.continueWith([listener, until](Outlet& outlet) { return relay(outlet, listener, until); });
    co_return std::nullopt;
}

}  // namespace howdah::events
