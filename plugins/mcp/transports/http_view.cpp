#include "transports/http_view.hpp"

#include "protocol/era.hpp"
#include "transports/batch.hpp"

#include <boost/asio/post.hpp>
#include <howdah/event_stream.hpp>

namespace howdah::mcp {
namespace {

constexpr std::string_view sessionHeader = "Mcp-Session-Id";

bool takesEvents(const Request& request) {
    const auto accepted = request.header("Accept").value_or("");
    return accepted.find("text/event-stream") != std::string_view::npos;
}

std::optional<Unanswered> checkHttp(const Request& request, bool hasSession) {
    if (request.method == "GET" && hasSession && takesEvents(request)) return std::nullopt;
    if (request.method != "POST")
        return Unanswered{{Code::invalidRequest, "Send MCP messages with POST.", 405}, {{"Allow", "POST"}}};
    if (!request.mayBeJson()) return Unanswered{{Code::invalidRequest, "Send Content-Type: application/json.", 415}};
    return std::nullopt;
}

RpcFailure read(json::Value value, const Request& request, Revision agreed, Message& message) {
    auto failure = readMessage(value, message);
    return failure ? failure : settleRevision(message, request, agreed);
}

/// Turns the body into the last event, if the response has become a stream.
void finish(Exchange& exchange, std::string_view id, const std::optional<Unanswered>& unanswered) {
    Response& response = exchange.response();
    if (unanswered) {
        if (!exchange.started()) response.status = unanswered->error.httpStatus;
        response.headers = unanswered->headers;
        response.body.clear();
        writeError(response.body, id, unanswered->error);
    }
    if (exchange.started() && !response.body.empty()) appendEvent(response.body, std::exchange(response.body, {}));
    if (!exchange.started() && response.body.empty() && response.contentType == "application/json")
        response = {.status = 202};
}

Task<> relay(Outlet& outlet, std::shared_ptr<Hub::Subscription> subscription, std::time_t until) {
    co_await relayEvents(outlet, subscription->mailbox, until);
    if (!subscription->interest.id.empty()) appendEvent(outlet.response().body, farewell(*subscription));
}

}  // namespace

/// The response stays plain JSON unless something has to go before it.
class HttpView::HttpPeer final : public Peer {
public:
    explicit HttpPeer(Exchange& served) : exchange(served) {}

    bool reachable() const override { return !inBatch && takesEvents(exchange.request()); }
    std::stop_token ending() override { return exchange.ending(); }
    /// Serving a batch again would repeat its earlier calls.
    bool serveAgain() override { return !inBatch && exchange.serveAgain(); }

    Task<bool> send(std::string_view message) override {
        if (stop.stop_requested()) co_return true;
        if (!exchange.started()) beginEvents(exchange.response());
        appendEvent(exchange.response().body, message);
        // A client that has stopped reading must still be able to cancel, from whichever thread.
        const auto loop = co_await boost::asio::this_coro::executor;
        const auto sending = std::make_shared<Exchange*>(&exchange);
        const std::stop_callback onCancel(stop, [&] {
            boost::asio::post(loop, [held = std::weak_ptr(sending)] {
                if (const auto blocked = held.lock()) (*blocked)->abort();
            });
        });
        co_return co_await exchange.flush();
    }

    void follow(std::shared_ptr<Hub::Subscription> subscription) override {
        beginEvents(exchange.response());
        const auto until = exchange.session().caller().expires;
        exchange.continueWith([subscription, until](Outlet& outlet) { return relay(outlet, subscription, until); });
    }

    Exchange& exchange;
    bool inBatch = false;
};

Task<bool> HttpView::serve(Exchange& exchange) const {
    const Request& request = exchange.request();
    Session& session = exchange.session();
    exchange.response().contentType = "application/json";
    const bool modern = request.header("MCP-Protocol-Version") == nameOf(Revision::july2026);
    const auto sessionId = modern ? std::nullopt : request.header(sessionHeader);
    const auto handshake = sessionId ? Handshake::unsealWith(shared_.key, *sessionId) : std::nullopt;

    const auto parsed = json::parse(request.body);
    const bool batch = parsed.value && parsed.value->is(json::Kind::array);
    Message message;
    RpcFailure unreadable;
    if (!parsed.value)
        unreadable = RpcError{Code::parseError, "The body is not valid JSON: " + parsed.problem + ".", 400};
    if (parsed.value && !batch)
        unreadable = read(*parsed.value, request, handshake ? handshake->revision : Revision::march2025, message);

    std::optional<Unanswered> unanswered;
    if (!exchange.fromTrustedSite()) {
        unanswered = Unanswered{
            {Code::refused, "Host or Origin is not allowed. See [server] allowed_hosts and allowed_origins.", 403}};
    } else if (const Failure failure = co_await session.identify()) {
        unanswered = refusal(*failure);
    } else if (server_.demandsSignIn(session)) {
        unanswered = refusal(session.challenge());
    } else if (sessionId && !handshake && message.method != "initialize" && !isModern(message.revision)) {
        unanswered = Unanswered{{Code::refused, "The session is not known. Start a new one with initialize.", 404}};
    } else {
        unanswered = checkHttp(request, handshake.has_value());
    }
    if (!unanswered && unreadable && request.method == "POST") unanswered = Unanswered{*std::move(unreadable)};

    if (!unanswered) {
        HttpPeer peer(exchange);
        if (handshake) {
            peer.client = handshake->clientKey(session.caller(), shared_.key);
            peer.capabilities = handshake->capabilities;
        }
        auto answering = request.method == "GET" ? openStream(peer)
                         : batch                 ? answerBatch(*parsed.value, peer)
                                                 : answer(message, peer, exchange.response().body);
        unanswered = co_await std::move(answering);
    }
    if (!unanswered && message.method == "initialize") {
        exchange.response().headers.push_back({std::string(sessionHeader), Handshake(message).sealWith(shared_.key)});
    }
    finish(exchange, message.id, unanswered);
    co_return true;
}

Answer HttpView::answer(const Message& message, HttpPeer& peer, std::string& out) const {
    if (message.kind != Message::Kind::request) {
        shared_.hub.take(message, peer.client);
        co_return std::nullopt;
    }
    // Without a session, two clients may be using one id, so neither can cancel.
    std::optional<Hub::Running> running;
    if (!peer.client.empty() && message.method != "initialize")
        peer.stop = running.emplace(shared_.hub, peer.client, message.id).token();
    const auto start = out.size();
    const Context context{message, peer.exchange.session(), peer, shared_, out};
    auto unanswered = co_await server_.answer(context);
    if (!peer.stop.stop_requested()) co_return unanswered;
    out.resize(start);
    co_return std::nullopt;
}

Answer HttpView::answerBatch(json::Value batch, HttpPeer& peer) const {
    const auto header = peer.exchange.request().header("MCP-Protocol-Version");
    peer.inBatch = true;
    const AnswerOne answerOne = [&](const Message& message, std::string& out) { return answer(message, peer, out); };
    const bool allowed = !header || revisionNamed(*header) == Revision::march2025;
    co_return co_await answerEach(batch, allowed, answerOne, shared_.maxResultSize, peer.exchange.response().body);
}

Answer HttpView::openStream(HttpPeer& peer) const {
    if (shared_.hub.streamCount() >= shared_.mostStreams) co_return refusal(tooManyStreams());
    const auto loop = co_await boost::asio::this_coro::executor;
    Hub::Interest interest{.client = peer.client};
    interest.lists.set();
    peer.follow(std::make_shared<Hub::Subscription>(shared_.hub, loop, std::move(interest)));
    co_return std::nullopt;
}

}  // namespace howdah::mcp
