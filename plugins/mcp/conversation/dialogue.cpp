#include "conversation/dialogue.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>

#include <ctime>

namespace howdah::mcp {
namespace {

RpcError invalid(std::string why) {
    return {Code::invalidParams, std::move(why)};
}

std::int64_t nowInMilliseconds() {
    return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

}  // namespace

std::string Dialogue::binding() const {
    const Message& request = context_.request;
    const auto arguments = request.params.get("arguments");
    std::string text;
    json::Writer out(text);
    out.beginArray().string(context_.session.caller().key()).string(request.method);
    out.string(request.params.get("name").string()).string(request.params.get("uri").string());
    out.raw(arguments.is(json::Kind::null) ? "{}" : json::canonical(arguments)).endArray();
    return text;
}

RpcFailure Dialogue::resume() {
    const auto& params = context_.request.params;
    const auto sealed = params.get("requestState");
    const bool hasState = !sealed.is(json::Kind::null);
    const auto opened = hasState ? unseal(context_.shared.key, sealed.string(), binding()) : "{}";
    if (!opened) return invalid("requestState is not from this call. Start the call again without it.");
    const auto state = json::Value(*opened).members();
    if (hasState && std::stoll(state.get("until").string()) < nowInMilliseconds()) {
        return invalid("requestState has expired. Start the call again without it.");
    }
    for (const auto& member : state.get("answers").members()) answers[member.key] = member.value.text();

    const auto responses = params.get("inputResponses");
    if (!responses.is(json::Kind::object) && !responses.is(json::Kind::null))
        return invalid("inputResponses must be an object.");
    const auto asked = state.get("asked").members();
    for (const auto& member : responses.members()) {
        if (hasState ? !asked.find(member.key) : isOwnKey(member.key)) continue;
        if (!member.value.is(json::Kind::object)) return invalid("Each of inputResponses must be an object.");
        answers[member.key] = member.value.text();
    }
    return std::nullopt;
}

void Dialogue::suspend(const Questions& questions) {
    std::string state;
    json::Writer kept(state);
    kept.beginObject().key("until").number(nowInMilliseconds() +
                                           context_.shared.answerTimeout / std::chrono::milliseconds(1));
    kept.key("asked").beginObject();
    for (const auto& entry : questions) kept.key(entry.first).boolean(true);
    kept.endObject().key("answers").beginObject();
    for (const auto& entry : answers) {
        if (!questions.contains(entry.first)) kept.key(entry.first).raw(entry.second);
    }
    kept.endObject().endObject();

    ResultReply reply(context_.out, context_.request);
    reply.out.key("inputRequests").beginObject();
    for (const auto& entry : questions) {
        reply.out.key(entry.first).beginObject().key("method").string(entry.second.method);
        reply.out.key("params").raw(entry.second.params).endObject();
    }
    reply.out.endObject().key("requestState").string(seal(context_.shared.key, state, binding()));
    reply.finish("input_required");
}

Task<Failure> Dialogue::ask(const Questions& questions) {
    Peer& peer = context_.peer;
    const auto loop = co_await boost::asio::this_coro::executor;
    context_.session.rest();
    for (const auto& entry : questions) {
        Hub::Question pending(context_.shared.hub, loop, peer.client);
        const auto giveUp = [&] { pending.mailbox.close(); };
        const std::stop_callback onCancel(peer.stop, giveUp);
        const std::stop_callback onEnd(peer.ending(), giveUp);
        const auto request = fmt::format(R"({{"jsonrpc":"2.0","id":{},"method":"{}","params":{}}})", pending.id,
                                         entry.second.method, entry.second.params);
        co_await peer.send(request);
        auto delivery = co_await pending.mailbox.take(context_.shared.answerTimeout);
        if (delivery.messages.empty()) {
            const auto withdrawal =
                notification("notifications/cancelled", fmt::format(R"({{"requestId":{}}})", pending.id));
            co_await peer.send(withdrawal);
        }
        if (delivery.messages.empty() || !json::Value(delivery.messages.front()).is(json::Kind::object)) {
            co_return Error{.status = 400, .cause = "The client gave no answer to a question. Nothing was changed."};
        }
        answers[entry.first] = std::move(delivery.messages.front());
    }
    co_return std::nullopt;
}

std::string Dialogue::answersForRoutine() const {
    std::string text;
    json::Writer out(text);
    out.beginObject();
    for (const auto& entry : answers) {
        if (!isOwnKey(entry.first)) out.key(entry.first).raw(entry.second);
    }
    out.endObject();
    return text;
}

}  // namespace howdah::mcp
