#include "http/dispatcher.hpp"

#include "call/session.hpp"
#include "caller/challenge.hpp"
#include "errors/errors.hpp"
#include "http/cors.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

namespace howdah::host {
namespace {

/// A client's response, as an Outlet or as that part of an Exchange.
template <typename Interface>
class Sending : public Interface {
public:
    explicit Sending(Client& client) : client_(client) {}

    Response& response() final { return client_.responder().response; }
    Task<bool> flush() final { return client_.responder().flush(); }
    bool started() const final { return client_.responder().started(); }
    void abort() final { client_.stream().abort(); }
    std::stop_token ending() final { return client_.stream().ending(); }

private:
    Client& client_;
};

using Rest = std::function<Task<>(Outlet&)>;

class HttpExchange final : public Sending<Exchange> {
public:
    HttpExchange(Client& client, const Visit& visit, Session& session, Rest& rest, bool mayRestart)
        : Sending(client), visit_(visit), session_(session), rest_(rest), mayRestart_(mayRestart) {}

    const Request& request() const override { return visit_.request; }
    Session& session() override { return session_; }
    bool fromTrustedSite() const override {
        return visit_.origin != SitePolicy::Origin::foreign && visit_.sites.knowsHost(request());
    }
    bool serveAgain() override { return again = mayRestart_ && !started(); }
    void continueWith(Rest rest) override { rest_ = std::move(rest); }

    bool again = false;

private:
    const Visit& visit_;
    Session& session_;
    Rest& rest_;
    bool mayRestart_;
};

bool answerProbe(const Request& request, Response& response, const Watcher& watcher) {
    if (request.path != "/health" && request.path != "/ready") return false;
    if (const auto wrongVerb = onlyGet(request)) {
        response.fail(*wrongVerb);
    } else if (request.path == "/ready" && !watcher.ready()) {
        response.fail(unavailable("The database cannot be reached, or the catalog is not loaded yet."));
    } else {
        response.contentType = "text/plain";
        response.body = request.path == "/ready" ? "ready" : "ok";
    }
    return true;
}

/// Refuses a request that did not come the way that the operator meant requests to come.
Failure checkRoute(Client& client, const ServerSettings& settings) {
    if (settings.sites.mayBeRebound(client.request())) {
        return Error{.status = 403,
                     .cause = "This server is not known by the name in the Host header.",
                     .fix = "The operator can add the name to [server] allowed_hosts."};
    }
    // A listener of a plugin's own is for those who bring no credentials, such as a scraper.
    if (client.door != 0 && !client.request().header("Authorization") && !client.request().header("Cookie"))
        return std::nullopt;
    const std::string& peer = client.stream().address();
    const bool loopback = client.door == 0 && settings.listen.loopback;
    if (loopback || client.stream().secure() || settings.proxies.includes(peer)) return std::nullopt;
    if (const auto address = parseAddress(peer); address && address->isLoopback()) return std::nullopt;
    return Error{.status = 403, .cause = "This port has no TLS, so it serves only [server] trusted_proxies."};
}

Visit visitOf(Client& client, const ServerSettings& settings) {
    const Request& request = client.request();
    const Stream& stream = client.stream();
    const bool proxied = settings.proxies.includes(stream.address());
    return {.request = request,
            .sites = settings.sites,
            .address = settings.proxies.clientOf(request, stream.address()),
            .secure = stream.secure() || (proxied && request.header("X-Forwarded-Proto") != "http"),
            .origin = settings.sites.originOf(request),
            .giveUp = stream.giveUpTime(),
            .trace = client.trace(),
            .dropClient = [&client] { client.stream().abort(); }};
}

bool answerMetadata(const Visit& visit, const Snapshot& snapshot, const AuthSettings& auth, Response& response) {
    if (auth.issuer.empty() || !visit.request.path.starts_with(metadataPath)) return false;
    const auto resource = visit.request.path.substr(metadataPath.size());
    if (!resource.empty() && !snapshot.viewsByPath.contains(resource)) return false;
    response.contentType = "application/json";
    response.body = resourceMetadata(auth, visit, resource);
    return true;
}

Error notFound(const Request& request) {
    return {.status = 404, .cause = fmt::format("Nothing is served at {}.", excerpt(request.path))};
}

std::span<const Mount> viewsFor(const Snapshot& snapshot, Visit& visit) {
    auto path = visit.request.path;
    if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    const auto owner = snapshot.viewsByPath.find(path);
    if (owner == snapshot.viewsByPath.end()) return snapshot.openViews;
    visit.resource = path;
    return {&owner->second, 1};
}

Task<> answer(Client& client, Services& services, const ServerSettings& settings) {
    const Request& request = client.request();
    Response& response = client.responder().response;
    if (answerProbe(request, response, services.watcher)) co_return;
    if (const auto failure = checkRoute(client, settings)) co_return response.fail(*failure);
    if (applyCors(request, settings.sites, client.responder())) co_return;

    Visit visit = visitOf(client, settings);
    Rest rest;
    for (int restarts = 0;; ++restarts) {
        const auto snapshot = services.watcher.current();
        if (!snapshot) co_return response.fail(unavailable("The database cannot be reached yet."));
        if (answerMetadata(visit, *snapshot, services.gate.authority.settings, response)) co_return;
        CallSession session(services, *snapshot, visit);
        HttpExchange exchange(client, visit, session, rest, restarts < mostRestarts);

        bool served = false;
        for (const Mount& mount : viewsFor(*snapshot, visit)) {
            if (served || mount.door != client.door) continue;
            visit.surface = mount.plugin;
            served = co_await mount.view->serve(exchange);
        }
        if (!served) response.fail(notFound(request));
        if (rest) client.bearer = session.bearer();
        if (!exchange.again) break;
        response = {};
    }
    Sending<Outlet> outlet(client);
    if (rest && request.method != "HEAD") co_await rest(outlet);
    client.bearer.reset();
}

/// The query is left out, as it may hold secrets.
Task<> answerAndLog(Client& client, Services& services, const ServerSettings& settings) {
    const auto started = Clock::now();
    co_await answer(client, services, settings);
    const Request& request = client.request();
    const Trace::Scope scope(client.trace());
    spdlog::info("{} {} {} {} in {:.1f} ms", settings.proxies.clientOf(request, client.stream().address()),
                 excerpt(request.method), excerpt(request.path), client.responder().response.status,
                 std::chrono::duration<double, std::milli>(Clock::now() - started).count());
}

}  // namespace

Task<> dispatch(Client& client, Services& services, const ServerSettings& settings) {
    return (settings.logsRequests ? answerAndLog : answer)(client, services, settings);
}

}  // namespace howdah::host
