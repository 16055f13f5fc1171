#include "fuzz.hpp"
#include "mcp/offers/uri_template.hpp"
#include "mcp/protocol/era.hpp"
#include "mcp/protocol/reply.hpp"
#include "mcp/protocol/session_id.hpp"

namespace howdah::mcp {
namespace {

void answer(json::Value value, const Request& request) {
    Message message;
    RpcFailure failure = readMessage(value, message);
    if (!failure)
        failure = request.headers.empty() ? settleRevision(message, Revision::november2025)
                                          : settleRevision(message, request, Revision::march2025);
    std::string response;
    if (failure) {
        writeError(response, message.id, *failure);
    } else if (message.kind == Message::Kind::request) {
        static const UriTemplate pattern("shop://{kind}/{+path}.txt");
        pattern.match(message.params.get("uri").string());
        ResultReply reply(response, message);
        reply.out.key("capabilities").raw(Handshake(message).capabilities);
        reply.finish();
    }
    require(response.empty() || isJson(response), "a response is JSON");
}

}  // namespace

HOWDAH_FUZZ {
    const auto value = json::parse(input).value;
    if (!value) return;
    const auto canonical = json::canonical(*value);
    require(isJson(canonical) && json::canonical(json::Value(canonical)) == canonical, "the canonical form is settled");

    const Request modern{.headers = {{"MCP-Protocol-Version", "2026-07-28"},
                                     {"Mcp-Method", "tools/call"},
                                     {"Mcp-Name", "=?base64?Zg==?="}}};
    answer(*value, {});
    answer(*value, modern);
}

}  // namespace howdah::mcp
