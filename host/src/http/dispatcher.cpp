#include "http/dispatcher.hpp"

#include "call/errors.hpp"
#include "call/session.hpp"

#include <fmt/format.h>

namespace howdah::host {
namespace {

/// How often one request may start over because the catalog changed under it.
constexpr int mostRestarts = 8;

class HttpExchange final : public Exchange {
public:
    HttpExchange(Client& client, const SitePolicy& sites, const Visit& visit, Session& session, bool mayRestart)
        : client_(client), sites_(sites), visit_(visit), session_(session), mayRestart_(mayRestart) {}

    const Request& request() const override { return client_.request(); }
    Response& response() override { return client_.responder().response; }
    Session& session() override { return session_; }
    bool fromTrustedSite() const override {
        return visit_.origin != SitePolicy::Origin::foreign && sites_.knowsHost(request());
    }
    Task<bool> flush() override { return client_.responder().flush(); }
    bool started() const override { return client_.responder().started(); }
    void abort() override { client_.stream().abort(); }
    bool serveAgain() override { return again = mayRestart_ && !started(); }

    bool again = false;

private:
    Client& client_;
    const SitePolicy& sites_;
    const Visit& visit_;
    Session& session_;
    bool mayRestart_;
};

bool answerProbe(const Request& request, Response& response, const Watcher& watcher) {
    if (request.path != "/health" && request.path != "/ready") return false;
    if (request.method != "GET" && request.method != "HEAD") {
        response.fail({.status = 405, .cause = "This path takes GET.", .headers = {{"Allow", "GET, HEAD"}}});
    } else if (request.path == "/ready" && !watcher.ready()) {
        response.fail(unavailable("The database cannot be reached, or the catalog is not loaded yet."));
    } else {
        response.contentType = "text/plain";
        response.body = request.path == "/ready" ? "ready" : "ok";
    }
    return true;
}

Error unknownHost() {
    return {.status = 403,
            .cause = "This server is not known by the name in the Host header.",
            .fix = "The operator can add the name to [server] allowed_hosts."};
}

Error notFound(const Request& request) {
    return {.status = 404, .cause = fmt::format("Nothing is served at {}.", excerpt(request.path))};
}

std::span<const View* const> viewsFor(const Snapshot& snapshot, std::string_view path) {
    if (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    const auto owner = snapshot.viewsByPath.find(path);
    if (owner == snapshot.viewsByPath.end()) return snapshot.openViews;
    return {&owner->second, 1};
}

}  // namespace

Task<> dispatch(Client& client, const Services& services, const SitePolicy& sites) {
    const Request& request = client.request();
    Response& response = client.responder().response;
    if (answerProbe(request, response, services.watcher)) co_return;
    if (sites.mayBeRebound(request)) co_return response.fail(unknownHost());

    const Visit visit{request, client.stream().address(), sites.originOf(request), client.stream().giveUpTime()};
    for (int restarts = 0;; ++restarts) {
        const auto snapshot = services.watcher.current();
        if (!snapshot) co_return response.fail(unavailable("The database cannot be reached yet."));
        CallSession session(services, *snapshot, visit);
        HttpExchange exchange(client, sites, visit, session, restarts < mostRestarts);

        bool served = false;
        for (const View* view : viewsFor(*snapshot, request.path)) {
            if (!served) served = co_await view->serve(exchange);
        }
        if (!served) response.fail(notFound(request));
        if (!exchange.again) co_return;
        response = {};
    }
}

}  // namespace howdah::host
