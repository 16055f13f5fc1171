#include "remote.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::agent {
namespace {

constexpr std::string_view modernRevision = "2026-07-28";
constexpr std::string_view clientInfo = R"({"name":"howdah","version":")" HOWDAH_VERSION R"("})";
constexpr std::size_t mostPages = 100;

/// The server answered, but not with a result.
struct Refused : FetchError {
    using FetchError::FetchError;
};

bool isResponse(std::string_view text) {
    const auto members = json::parse(text).value.value_or(json::Value()).members();
    return members.find("result") || members.find("error");
}

/// The response in a body that is JSON or a stream of events. Empty if there is none yet.
std::string responseIn(std::string_view body) {
    if (trim(body).starts_with('{')) return isResponse(body) ? std::string(trim(body)) : "";
    std::string data;
    while (body.find('\n') != std::string_view::npos) {
        const auto [line, rest] = cut(body, '\n');
        body = rest;
        if (line.starts_with("data:")) data.append(line.substr(5)).push_back('\n');
        if (!trim(line).empty()) continue;
        if (isResponse(data)) return std::string(trim(data));
        data.clear();
    }
    return {};
}

std::string member(std::string_view key, std::string_view text) {
    std::string out;
    json::Writer(out).key(key).string(text);
    return out;
}

/// One tool that a client refuses would cost it the whole list.
bool isUsable(json::Value tool) {
    const auto members = tool.members();
    const auto name = members.string("name").value_or("");
    return isWord(name, "_.-") && name.size() <= 64 && members.get("inputSchema").members().string("type") == "object";
}

}  // namespace

Remote::Remote(Fetch base) : base_(std::move(base)) {
    base_.method = "POST";
    base_.headers.push_back({"Content-Type", "application/json"});
    base_.headers.push_back({"Accept", "application/json, text/event-stream"});
    // A server may keep a stream open after its response.
    base_.enough = [](std::string_view body) {
        return (body.ends_with("\n\n") || body.ends_with("\r\n\r\n")) && !responseIn(body).empty();
    };
    try {
        const auto agreed =
            request("initialize",
                    fmt::format(R"("protocolVersion":"2025-11-25","capabilities":{{}},"clientInfo":{})", clientInfo));
        base_.headers.push_back(
            {"MCP-Protocol-Version", json::Value(agreed).members().string("protocolVersion").value_or("")});
        if (!sessionId_.empty()) base_.headers.push_back({"Mcp-Session-Id", sessionId_});
        post(R"({"jsonrpc":"2.0","method":"notifications/initialized"})");
    } catch (const Refused&) {
        // A server of the modern era alone has no initialize.
        modern_ = true;
        base_.headers.push_back({"MCP-Protocol-Version", std::string(modernRevision)});
    }
}

Remote::~Remote() {
    if (sessionId_.empty()) return;
    base_.method = "DELETE";
    base_.deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    try {
        fetch(base_);
    } catch (const FetchError&) {
        // The server ends idle sessions by itself.
    }
}

Fetched Remote::post(std::string body, const std::vector<Header>& headers) {
    Fetch message = base_;
    message.body = std::move(body);
    message.headers.insert(message.headers.end(), headers.begin(), headers.end());
    return fetch(message);
}

std::string Remote::request(std::string_view method, std::string params, std::string_view name) {
    std::vector<Header> headers;
    if (modern_) {
        params +=
            fmt::format(R"({0}"_meta":{{"{1}protocolVersion":"{2}","{1}clientCapabilities":{{}},"{1}clientInfo":{3}}})",
                        params.empty() ? "" : ",", "io.modelcontextprotocol/", modernRevision, clientInfo);
        headers.push_back({"Mcp-Method", std::string(method)});
        if (!name.empty()) headers.push_back({"Mcp-Name", std::string(name)});
    }
    const auto answer =
        post(fmt::format(R"({{"jsonrpc":"2.0","id":1,"method":"{}","params":{{{}}}}})", method, params), headers);
    if (method == "initialize") sessionId_ = answer.header("mcp-session-id");

    const auto text = responseIn(answer.body);
    const auto response = json::parse(text).value.value_or(json::Value()).members();
    if (const auto result = response.get("result"); result.is(json::Kind::object)) return std::string(result.text());
    // What a server says about credentials may quote them.
    const bool aboutCredentials = answer.status == 401 || answer.status == 403;
    const auto message = response.get("error").members().string("message");
    throw Refused(message && !aboutCredentials ? "it says: " + excerpt(*message)
                                               : fmt::format("it answers with HTTP {}", answer.status));
}

std::string Remote::listTools() {
    std::string tools;
    json::Writer out(tools);
    out.beginArray();
    std::string params;
    for (std::size_t page = 0; page < mostPages && tools.size() <= base_.maxSize; ++page) {
        const auto text = request("tools/list", params);
        const auto result = json::Value(text).members();
        for (const auto& tool : result.get("tools").elements()) {
            if (isUsable(tool)) out.raw(tool.text());
        }
        const auto cursor = result.string("nextCursor");
        if (!cursor) {
            out.endArray();
            return tools;
        }
        params = member("cursor", *cursor);
    }
    throw FetchTooLarge();
}

std::string Remote::callTool(std::string_view name, json::Value arguments) {
    return request("tools/call", fmt::format(R"({},"arguments":{})", member("name", name), arguments.text()), name);
}

}  // namespace howdah::agent
