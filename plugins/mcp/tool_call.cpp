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

Task<Failure> callTool(const Tool& tool, const Message& request, Session& session, const Conduct& conduct,
                       std::string& out) {
    const bool wrapped = tool.structured && !tool.wrapper.empty();
    std::string result;
    if (wrapped) json::Writer(result).beginObject().key(tool.wrapper);

    Call call(*tool.routine, result);
    for (auto& member : request.params.get("arguments").members()) {
        call.arguments.push_back({std::move(member.key), Argument::Form::json, member.value.text()});
    }
    call.parameterNames = tool.argumentNames;
    call.conduct = conduct;
    Outcome outcome = co_await session.execute(call);
    if (outcome.failure) co_return std::move(outcome.failure);

    if (tool.structured && outcome.kind == Outcome::Kind::null) result += wrapped ? "null" : "{}";
    if (wrapped) result += '}';
    writeToolResult(request, result, tool.structured, false, out);
    co_return std::nullopt;
}

void writeAddedResult(const Message& request, const ToolResult& result, std::string& out) {
    if (result.kind != ToolResult::Kind::relayed) {
        writeToolResult(request, result.body, result.kind == ToolResult::Kind::structured, false, out);
        return;
    }
    const auto members = json::Value(result.body).members();
    const auto content = members.get("content");
    const auto structured = members.get("structuredContent");
    ResultReply reply(out, request);
    reply.out.key("content").raw(content.is(json::Kind::array) ? content.text() : "[]");
    if (structured.is(json::Kind::object) && hasStructure(request.revision))
        reply.out.key("structuredContent").raw(structured.text());
    reply.out.key("isError").boolean(members.get("isError").text() == "true");
    reply.finish();
}

void writeToolError(const Message& request, const Error& error, std::string& out) {
    writeToolResult(request, explain(error), false, true, out);
}

}  // namespace howdah::mcp
