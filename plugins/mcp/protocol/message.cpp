#include "protocol/message.hpp"

#include <algorithm>

namespace howdah::mcp {
namespace {

RpcError invalid(std::string why) {
    return {Code::invalidRequest, std::move(why), 400};
}

bool isId(json::Value value) {
    return value.is(json::Kind::string) ||
           (value.is(json::Kind::number) && value.text().find_first_of(".eE") == std::string_view::npos);
}

/// A proxy that read the other of two members would see another call than the one that runs.
bool repeats(const json::Object& members, std::string_view key) {
    return std::count_if(members.begin(), members.end(), [&](const auto& member) { return member.key == key; }) > 1;
}

}  // namespace

RpcFailure readMessage(json::Value value, Message& message) {
    if (!value.is(json::Kind::object)) return invalid("A message must be a JSON object.");
    const auto members = value.members();
    const auto id = members.find("id");
    if (id && isId(*id)) message.id = id->text();
    if (members.string("jsonrpc") != "2.0") return invalid(R"(A message must have "jsonrpc": "2.0".)");

    if (!members.find("method") && (members.find("result") || members.find("error"))) {
        message.kind = Message::Kind::response;
        message.result = members.get("result");
        return std::nullopt;
    }
    auto method = members.string("method");
    if (!method) return invalid("The method must be a string.");
    if (id && message.id.empty()) return invalid("The id must be a string or an integer.");
    message.method = *std::move(method);
    message.kind = id ? Message::Kind::request : Message::Kind::notification;

    const auto params = members.get("params");
    if (!params.is(json::Kind::object) && !params.is(json::Kind::null)) return invalid("params must be an object.");
    message.params = params.members();
    message.meta = message.params.get("_meta").members();
    if (repeats(members, "method") || repeats(members, "params") || repeats(message.params, "name") ||
        repeats(message.params, "arguments") || repeats(message.params, "uri")) {
        return invalid("A member is given twice.");
    }
    return std::nullopt;
}

}  // namespace howdah::mcp
