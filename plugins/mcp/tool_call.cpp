#include "tool_call.hpp"

#include "reply.hpp"

namespace howdah::mcp {
namespace {

void writeToolResult(const Message& request, std::string_view text, bool structured, bool isError, std::string& out) {
    out.reserve(out.size() + text.size() * 9 / 4 + 256);
    ResultReply reply(out, request);
    reply.out.key("content").beginArray().beginObject().key("type").string("text").key("text").string(text);
    reply.out.endObject().endArray();
    if (structured && hasStructure(request.revision)) reply.out.key("structuredContent").raw(text);
    reply.out.key("isError").boolean(isError);
    reply.finish();
}

}  // namespace

Task<Failure> callTool(const Tool& tool, const Message& request, Session& session, std::size_t maxResultSize,
                       std::string& out) {
    const bool wrapped = tool.structured && !tool.wrapper.empty();
    std::string result;
    if (wrapped) json::Writer(result).beginObject().key(tool.wrapper);

    Call call(*tool.routine, result);
    for (auto& member : request.params.get("arguments").members()) {
        call.arguments.push_back({std::move(member.key), Argument::Form::json, member.value.text()});
    }
    call.parameterNames = tool.argumentNames;
    call.maxResultSize = maxResultSize;
    // Only the modern era counts a dropped connection as a cancellation.
    call.cancelOnDisconnect = isModern(request.revision);
    Outcome outcome = co_await session.execute(call);
    if (outcome.failure) co_return std::move(outcome.failure);

    if (tool.structured && outcome.kind == Outcome::Kind::null) result += wrapped ? "null" : "{}";
    if (wrapped) result += '}';
    writeToolResult(request, result, tool.structured, false, out);
    co_return std::nullopt;
}

void writeToolError(const Message& request, const Error& error, std::string& out) {
    writeToolResult(request, explain(error), false, true, out);
}

}  // namespace howdah::mcp
