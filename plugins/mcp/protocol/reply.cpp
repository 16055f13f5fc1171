#include "protocol/reply.hpp"

namespace howdah::mcp {

ResultReply::ResultReply(std::string& text, const Message& request) : out(text), modern_(isModern(request.revision)) {
    text.append(R"({"jsonrpc":"2.0","id":)").append(request.id).append(R"(,"result":{)");
}

void ResultReply::neverCache() {
    if (modern_) out.key("ttlMs").number(0).key("cacheScope").string("private");
}

void ResultReply::finish(std::string_view type) {
    if (modern_) {
        out.key("resultType").string(type).key("_meta").beginObject();
        writeServerInfo(out.key(meta::serverInfo));
        out.endObject();
    }
    out.endObject().endObject();
}

Unanswered refusal(const Error& error) {
    Unanswered refused{{error.status >= 500 ? Code::internalError : Code::refused, explain(error), error.status},
                       error.headers};
    if (error.status == 403) refused.error.data = R"({"error":"insufficient_scope"})";
    return refused;
}

Unanswered methodFailure(const Error& error) {
    return {{error.status == 400 ? Code::invalidParams : refusal(error).error.code, explain(error)}};
}

Unanswered badParams(std::string why) {
    return {{Code::invalidParams, std::move(why)}};
}

std::string notification(std::string_view method, std::string_view params) {
    std::string text;
    json::Writer out(text);
    out.beginObject().key("jsonrpc").string("2.0").key("method").string(method).key("params").raw(params).endObject();
    return text;
}

void writeServerInfo(json::Writer& out) {
    out.raw(R"({"name":"howdah","version":")" HOWDAH_VERSION R"("})");
}

void writeError(std::string& text, std::string_view id, const RpcError& error) {
    json::Writer out(text);
    out.beginObject().key("jsonrpc").string("2.0");
    // Current revisions reject a null id, so an unreadable one is left out.
    if (!id.empty()) out.key("id").raw(id);
    out.key("error")
        .beginObject()
        .key("code")
        .number(static_cast<int>(error.code))
        .key("message")
        .string(error.message);
    if (!error.data.empty()) out.key("data").raw(error.data);
    out.endObject().endObject();
}

std::string explain(const Error& error) {
    std::string text = error.cause;
    const auto add = [&](std::string_view label, const std::string& value) {
        if (!value.empty()) text.append("\n").append(label).append(": ").append(value);
    };
    add("SQLSTATE", error.sqlState);
    add("POSITION", error.position > 0 ? std::to_string(error.position) : "");
    add("DETAIL", error.detail);
    add("HINT", error.fix);
    add("REFERENCE", error.reference);
    for (const auto& warning : error.warnings) add("WARNING", warning);
    return text;
}

}  // namespace howdah::mcp
