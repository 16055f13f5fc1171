#include "http_view.hpp"

#include "era.hpp"
#include "reply.hpp"

#include <fmt/format.h>

namespace howdah::mcp {
namespace {

constexpr std::size_t longestBatch = 100;

void writeUnanswered(Response& response, std::string_view id, const Unanswered& unanswered) {
    response.status = unanswered.error.httpStatus;
    response.headers = unanswered.headers;
    response.body.clear();
    writeError(response.body, id, unanswered.error);
}

std::optional<Unanswered> checkHttp(const Request& request) {
    if (request.method != "POST") {
        return Unanswered{{Code::invalidRequest, "Send MCP messages with POST.", 405}, {{"Allow", "POST"}}};
    }
    if (!request.mayBeJson()) return Unanswered{{Code::invalidRequest, "Send Content-Type: application/json.", 415}};
    return std::nullopt;
}

class HttpView final : public View {
public:
    HttpView(const Catalog& catalog, const Options& options, Report& report)
        : options_(options), server_(catalog, options, report) {}

    Task<bool> serve(Exchange& exchange) const override {
        Response& response = exchange.response();
        response.contentType = "application/json";
        const auto parsed = json::parse(exchange.request().body);
        const bool batch = parsed.value && parsed.value->is(json::Kind::array);
        Message message;
        RpcFailure unreadable;
        if (!parsed.value)
            unreadable = RpcError{Code::parseError, "The body is not valid JSON: " + parsed.problem + ".", 400};
        if (parsed.value && !batch) unreadable = read(*parsed.value, exchange.request(), message);

        std::optional<Unanswered> unanswered;
        if (!exchange.fromTrustedSite()) {
            unanswered = Unanswered{
                {Code::refused, "Host or Origin is not allowed. See [server] allowed_hosts and allowed_origins.", 403}};
        } else if (const Failure failure = co_await exchange.session().identify()) {
            unanswered = refusal(*failure);
        } else if (server_.demandsSignIn(exchange.session())) {
            unanswered = refusal(exchange.session().challenge());
        } else {
            unanswered = checkHttp(exchange.request());
        }
        if (!unanswered && unreadable) unanswered = Unanswered{*std::move(unreadable)};
        if (!unanswered && batch) {
            unanswered = co_await answerBatch(*parsed.value, exchange);
        } else if (!unanswered && message.kind == Message::Kind::request) {
            const Server::Context context{message, exchange.session(), response.body,
                                          [&] { return exchange.serveAgain(); }};
            unanswered = co_await server_.answer(context);
        }

        if (unanswered) writeUnanswered(response, message.id, *unanswered);
        if (response.body.empty()) response = {.status = 202};
        co_return true;
    }

    std::vector<Listing> listings() const override { return server_.listings(); }

private:
    static RpcFailure read(json::Value value, const Request& request, Message& message) {
        auto failure = readMessage(value, message);
        return failure ? failure : settleRevision(message, request);
    }

    /// Only the oldest revision has batches. Their messages run in turn, and each has its own outcome.
    Server::Answer answerBatch(json::Value batch, Exchange& exchange) const {
        const auto items = batch.elements();
        const auto header = exchange.request().header("MCP-Protocol-Version");
        if (items.empty() || items.size() > longestBatch || (header && revisionNamed(*header) != Revision::march2025)) {
            const auto why = fmt::format("A batch needs version 2025-03-26, and 1 to {} messages.", longestBatch);
            Unanswered invalid{{Code::invalidRequest, why, 400}};
            co_return invalid;
        }
        std::string& out = exchange.response().body;
        for (const auto& item : items) {
            Message message;
            RpcFailure failure = read(item, exchange.request(), message);
            if (!failure && (message.method == "initialize" || isModern(message.revision))) {
                failure = RpcError{Code::invalidRequest, "This message cannot be in a batch."};
            }
            if (!failure && message.kind != Message::Kind::request) continue;
            if (!failure && out.size() > options_.maxResultSize) {
                failure =
                    RpcError{Code::refused, "The batch's results are too large. This was not run; send it alone."};
            }
            out += out.empty() ? '[' : ',';
            if (!failure) {
                // Serving the batch again would repeat its earlier calls.
                const Server::Context context{message, exchange.session(), out, [] { return false; }};
                const auto unanswered = co_await server_.answer(context);
                if (unanswered) failure = unanswered->error;
            }
            if (failure) writeError(out, message.id, *failure);
        }
        if (!out.empty()) out += ']';
        co_return std::nullopt;
    }

    const Options& options_;
    Server server_;
};

}  // namespace

std::unique_ptr<View> makeHttpView(const Catalog& catalog, const Options& options, Report& report) {
    return std::make_unique<HttpView>(catalog, options, report);
}

}  // namespace howdah::mcp
