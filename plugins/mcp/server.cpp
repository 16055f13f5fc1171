#include "server.hpp"

#include "reply.hpp"
#include "tool_call.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::mcp {
namespace {

/// Many clients read only the first page.
constexpr std::size_t pageSize = 1000;
/// A cursor is the last name of its page, so a reload between two pages neither repeats nor skips a tool.
constexpr std::string_view cursorPrefix = "after:";

Unanswered badParams(std::string why) {
    return {{Code::invalidParams, std::move(why)}};
}

std::string definitionOf(const ToolDefinition& tool) {
    std::string text;
    json::Writer out(text);
    out.beginObject().key("name").string(tool.name).key("description").string(tool.description);
    out.key("inputSchema")
        .raw(tool.inputSchema)
        .key("annotations")
        .beginObject()
        .key("readOnlyHint")
        .boolean(tool.readOnly);
    out.endObject().endObject();
    return text;
}

Fault collision(const Tool& tool, const Tool& other) {
    return {fmt::format("It and {} both claim the tool name {}.", other.routine->place, tool.name),
            "Give one of them another with @mcp_name."};
}

}  // namespace

Unanswered refusal(const Error& error) {
    Unanswered refused{{error.status >= 500 ? Code::internalError : Code::refused, explain(error), error.status},
                       error.headers};
    if (error.status == 403) refused.error.data = R"({"error":"insufficient_scope"})";
    return refused;
}

Server::Server(const Catalog& catalog, const Options& options, Report& report)
    : options_(options), sources_(catalog.toolSources) {
    for (const ToolSource* source : sources_) {
        for (auto& name : source->reservedNames()) reservedNames_.insert(std::move(name));
    }
    for (const Routine* routine : catalog.routines) {
        if (!Tool::isWanted(*routine)) continue;
        try {
            Tool tool(*routine, report);
            if (reservedNames_.contains(tool.name))
                throw Fault("There is a built-in tool " + tool.name + ".",
                            "Give this one another name with @mcp_name.");
            if (const auto rival = tools_.find(tool.name); rival != tools_.end()) {
                report.fault(rival->second.routine->place, collision(rival->second, tool));
                throw collision(tool, rival->second);
            }
            anyOpen_ = anyOpen_ || routine->access.anonymous;
            const auto name = tool.name;
            toolsByRoutine_[routine] = &tools_.emplace(name, std::move(tool)).first->second;
        } catch (const Fault& fault) {
            report.fault(routine->place, fault);
        }
    }
}

std::vector<Listing> Server::listings() const {
    std::vector<Listing> listings;
    for (const auto& entry : tools_) listings.push_back({"tool", entry.first, entry.second.routine});
    return listings;
}

bool Server::demandsSignIn(const Session& session) const {
    // A client starts OAuth only on a 401. With an empty list of tools it would never meet one.
    return !session.caller().signedIn() && (options_.requireSignIn || (!anyOpen_ && session.offersOAuth()));
}

Server::Answer Server::answer(const Context& context) const {
    const std::string& method = context.request.method;
    const bool modern = isModern(context.request.revision);
    if (method == "tools/call") return runTool(context);
    if (method == "tools/list") return listTools(context);
    if (method == (modern ? "server/discover" : "initialize")) return describeServer(context);
    if (method == "ping" && !modern) return ping(context);
    return unknownMethod(context);
}

Server::Answer Server::unknownMethod(const Context& context) const {
    // A 404 would make an older client start a new session.
    const int status = isModern(context.request.revision) ? 404 : 200;
    Unanswered unknown{{Code::methodNotFound, "There is no method " + excerpt(context.request.method) + ".", status}};
    co_return unknown;
}

Server::Answer Server::describeServer(const Context& context) const {
    ResultReply reply(context.out, context.request);
    if (isModern(context.request.revision)) {
        reply.out.key("supportedVersions").strings(revisionNames);
    } else {
        reply.out.key("protocolVersion").string(nameOf(context.request.revision));
        writeServerInfo(reply.out.key("serverInfo"));
    }
    reply.out.key("capabilities").raw(R"({"tools":{}})");
    reply.neverCache();
    reply.finish();
    co_return std::nullopt;
}

Server::Answer Server::ping(const Context& context) const {
    ResultReply(context.out, context.request).finish();
    co_return std::nullopt;
}

Server::Answer Server::listTools(const Context& context) const {
    const auto cursor = context.request.params.get("cursor");
    const auto position = cursor.is(json::Kind::null) ? std::string(cursorPrefix) : cursor.string();
    if (!position.starts_with(cursorPrefix)) co_return badParams("The cursor is not one that this server gave out.");
    const auto after = std::string_view(position).substr(cursorPrefix.size());

    std::vector<const Routine*> routines;
    for (auto next = tools_.upper_bound(after); next != tools_.end(); ++next) routines.push_back(next->second.routine);
    Failure failure = co_await context.session.keepCallable(routines);
    std::vector<ToolDefinition> added;
    for (const ToolSource* source : sources_) {
        if (!failure) failure = co_await source->list(context.session, added);
    }
    if (failure) {
        // The caller has been let in, so this is the method's failure and not HTTP's.
        Unanswered unanswered = refusal(*failure);
        unanswered.error = {unanswered.error.code, unanswered.error.message};
        co_return unanswered;
    }

    std::map<std::string_view, std::string> addedByName;
    for (const auto& tool : added) {
        if (tools_.contains(tool.name) || !addedByName.emplace(tool.name, definitionOf(tool)).second) {
            options_.log.warn(fmt::format("A tool named {} is ignored, as an earlier one has that name.", tool.name));
        }
    }
    std::vector<std::pair<std::string_view, std::string_view>> entries(addedByName.upper_bound(after),
                                                                       addedByName.end());
    for (const Routine* routine : routines) {
        const Tool& tool = *toolsByRoutine_.at(routine);
        entries.emplace_back(tool.name, tool.definition(context.request.revision));
    }
    std::inplace_merge(entries.begin(), entries.end() - std::ssize(routines), entries.end());

    const auto count = std::min(entries.size(), pageSize);
    ResultReply reply(context.out, context.request);
    reply.out.key("tools").beginArray();
    for (std::size_t i = 0; i < count; ++i) reply.out.raw(entries[i].second);
    reply.out.endArray();
    if (count < entries.size())
        reply.out.key("nextCursor").string(fmt::format("{}{}", cursorPrefix, entries[count - 1].first));
    reply.neverCache();
    reply.finish();
    co_return std::nullopt;
}

Conduct Server::conductFor(const Context& context) const {
    // Only the modern era counts a dropped connection as a cancellation.
    return {.cancelOnDisconnect = isModern(context.request.revision), .maxResultSize = options_.maxResultSize};
}

Server::Answer Server::runTool(const Context& context) const {
    const Message& request = context.request;
    const auto name = request.params.string("name");
    if (!name) co_return badParams("params.name must be the name of a tool.");
    const auto arguments = request.params.get("arguments");
    if (!arguments.is(json::Kind::object) && !arguments.is(json::Kind::null))
        co_return badParams("params.arguments must be an object.");
    const auto tool = tools_.find(*name);
    if (tool == tools_.end()) co_return co_await runAddedTool(context, *name);
    Failure failure = co_await context.session.admit(*tool->second.routine);
    if (failure) co_return refusal(*failure);

    const Conduct conduct = conductFor(context);
    failure = co_await callTool(tool->second, request, context.session, conduct, context.out);
    if (failure && !(failure->outdated && context.serveAgain())) writeToolError(request, *failure, context.out);
    co_return std::nullopt;
}

Server::Answer Server::runAddedTool(const Context& context, const std::string& name) const {
    const auto arguments = context.request.params.get("arguments");
    const ToolRequest request{name, arguments.is(json::Kind::null) ? json::Value("{}") : arguments,
                              conductFor(context)};
    for (const ToolSource* source : sources_) {
        const ToolResult result = co_await source->call(context.session, request);
        if (!result.failure && result.kind == ToolResult::Kind::unknown) continue;
        if (result.failure) {
            writeToolError(context.request, *result.failure, context.out);
        } else {
            writeAddedResult(context.request, result, context.out);
        }
        co_return std::nullopt;
    }
    if (reservedNames_.contains(name) && !context.session.caller().signedIn())
        co_return refusal(context.session.challenge());
    co_return badParams("Unknown tool: " + excerpt(name));
}

}  // namespace howdah::mcp
