#include "transports/batch.hpp"

#include <fmt/format.h>

namespace howdah::mcp {
namespace {

constexpr std::size_t longestBatch = 100;

RpcFailure readItem(json::Value item, bool full, Message& message) {
    if (auto failure = readMessage(item, message)) return failure;
    if (message.method == "initialize" || message.meta.find(meta::protocolVersion)) {
        return RpcError{Code::invalidRequest, "This message cannot be in a batch."};
    }
    if (!full || message.kind != Message::Kind::request) return std::nullopt;
    return RpcError{Code::refused, "The batch's results are too large. This was not run; send it alone."};
}

}  // namespace

Answer answerEach(json::Value batch, bool allowed, const AnswerOne& answerOne, std::size_t cap, std::string& out) {
    const auto items = batch.elements();
    if (!allowed || items.empty() || items.size() > longestBatch) {
        const auto why = fmt::format("A batch needs version 2025-03-26, and 1 to {} messages.", longestBatch);
        Unanswered invalid{{Code::invalidRequest, why, 400}};
        co_return invalid;
    }
    for (const auto& item : items) {
        Message message;
        RpcFailure failure = readItem(item, out.size() > cap, message);
        std::string response;
        if (!failure) {
            const auto unanswered = co_await answerOne(message, response);
            if (unanswered) failure = unanswered->error;
        }
        if (failure) writeError(response, message.id, *failure);
        if (!response.empty()) out.append(out.empty() ? "[" : ",").append(response);
    }
    if (!out.empty()) out += ']';
    co_return std::nullopt;
}

}  // namespace howdah::mcp
