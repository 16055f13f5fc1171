#include "offers/tool.hpp"
#include "protocol/content.hpp"
#include "protocol/reply.hpp"

#include <howdah/text.hpp>

namespace howdah::mcp {
namespace {

void writeText(const Message& request, std::string_view text, bool structured, bool isError, std::string& out) {
    out.reserve(out.size() + text.size() * 9 / 4 + 256);
    ResultReply reply(out, request);
    writeTextBlock(reply.out.key("content").beginArray(), text);
    reply.out.endArray();
    if (structured && hasStructure(request.revision)) reply.out.key("structuredContent").raw(text);
    reply.out.key("isError").boolean(isError);
    reply.finish();
}

}  // namespace

std::string Tool::openResult() const {
    std::string result;
    if (!wrapper.empty()) json::Writer(result).beginObject().key(wrapper);
    return result;
}

void Tool::writeResult(const Message& request, std::string& result, Outcome::Kind kind, std::string& out) const {
    if (form == Form::structured && kind == Outcome::Kind::null) result += wrapper.empty() ? "{}" : "null";
    if (!wrapper.empty()) result += '}';
    if (form == Form::text || form == Form::structured)
        return writeText(request, result, form == Form::structured, false, out);

    ResultReply reply(out, request);
    reply.out.key("content").beginArray();
    if (form == Form::media && kind != Outcome::Kind::null)
        writeMediaBlock(reply.out, result, mediaType, "tool:" + name);
    for (const auto& item : itemsOf(form == Form::blocks ? std::string_view(result) : "")) {
        // The call has committed by now, so what is no block is still passed on.
        if (!writeBlock(reply.out, item, request.revision)) writeTextBlock(reply.out, item.text());
    }
    reply.out.endArray().key("isError").boolean(false);
    reply.finish();
}

void writeAddedResult(const Message& request, const ToolResult& result, std::string& out) {
    if (result.kind != ToolResult::Kind::relayed) {
        return writeText(request, result.body, result.kind == ToolResult::Kind::structured, false, out);
    }
    const auto members = json::Value(result.body).members();
    const auto content = members.get("content");
    const auto structured = members.get("structuredContent");
    ResultReply reply(out, request);
    reply.out.key("content").raw(content.is(json::Kind::array) ? content.text() : "[]");
    if (structured.is(json::Kind::object) && hasStructure(request.revision)) {
        reply.out.key("structuredContent").raw(structured.text());
    }
    reply.out.key("isError").boolean(members.get("isError").text() == "true");
    reply.finish();
}

void writeToolError(const Message& request, const Error& error, std::string& out) {
    writeText(request, explain(error), false, true, out);
}

}  // namespace howdah::mcp
