// What is offered, and the methods that tell a client so.
#include "methods/server.hpp"

#include <algorithm>

namespace howdah::mcp {
namespace {

/// A cursor is the last key of its page, so a reload between two pages neither repeats nor skips an entry.
constexpr std::string_view cursorPrefix = "after:";

/// A reload can fill any list, so all are declared, empty or not.
constexpr std::string_view capabilities =
    R"({"tools":{"listChanged":true},"prompts":{"listChanged":true},)"
    R"("resources":{"listChanged":true,"subscribe":true},"completions":{},"logging":{}})";

bool isOffered(const Routine& routine) {
    return Tool::isWanted(routine) || routine.annotation("mcp_prompt") != nullptr ||
           routine.annotation("mcp_resource") != nullptr;
}

void writePage(const Context& context, std::string_view member, const std::vector<Entry>& entries) {
    const auto count = std::min(entries.size(), context.shared.pageSize);
    std::size_t size = context.out.size() + 512;
    for (std::size_t i = 0; i < count; ++i) size += entries[i].second.size() + 1;
    context.out.reserve(size);

    ResultReply reply(context.out, context.request);
    reply.out.key(member).beginArray();
    for (std::size_t i = 0; i < count; ++i) reply.out.raw(entries[i].second);
    reply.out.endArray();
    if (count < entries.size())
        reply.out.key("nextCursor").string(fmt::format("{}{}", cursorPrefix, entries[count - 1].first));
    reply.neverCache();
    reply.finish();
}

}  // namespace

Server::Server(const Catalog& catalog, Shared& shared, Report& report)
    : shared_(shared),
      instructions_(shared.instructions.value_or(catalog.databaseComment)),
      sources_(catalog.toolSources) {
    for (const ToolSource* source : sources_) {
        for (auto& name : source->reservedNames()) reservedNames_.insert(std::move(name));
    }
    for (const Routine* routine : catalog.routines) {
        try {
            add(*routine, report);
        } catch (const Fault& fault) {
            report.fault(routine->place, fault);
        }
    }
    std::vector<const Offer*> completable;
    for (const auto& entry : prompts_.all()) completable.push_back(&entry.second);
    for (const auto& entry : templates_.all()) completable.push_back(&entry.second);
    completions_.checkUse(completable, report);
}

void Server::add(const Routine& routine, Report& report) {
    if (Tool::isWanted(routine)) {
        Tool tool(routine, report);
        const auto name = tool.name;
        if (reservedNames_.contains(name))
            throw Fault("There is a built-in tool " + name + ".", "Give this one another name with @mcp_name.");
        tools_.add(name, std::move(tool), report);
    }
    if (routine.annotation("mcp_prompt") != nullptr) prompts_.add(asKey(routine.name), Prompt(routine), report);
    if (routine.annotation("mcp_resource") != nullptr) {
        const Resource resource(routine);
        (resource.isTemplate() ? templates_ : resources_).add(resource.pattern.shape(), resource, report);
    }
    if (routine.annotation("mcp_complete") != nullptr) completions_.add(routine, report);
    anyOpen_ = anyOpen_ || (isOffered(routine) && routine.access.anonymous);
}

std::vector<Listing> Server::listings() const {
    std::vector<Listing> listings;
    tools_.appendListings(listings);
    prompts_.appendListings(listings);
    resources_.appendListings(listings);
    for (const auto& entry : templates_.all()) listings.push_back({"resource", entry.second.uri, entry.second.routine});
    completions_.appendListings(listings);
    return listings;
}

void Server::announce() const {
    std::set<std::size_t> terms;
    for (const auto* shelf : {&resources_, &templates_}) {
        for (const auto& entry : shelf->all()) terms.insert(entry.second.terms());
    }
    shared_.hub.publish({tools_.digest(), prompts_.digest(), resources_.digest() + templates_.digest()},
                        std::move(terms));
}

bool Server::demandsSignIn(const Session& session) const {
    // A client starts OAuth only on a 401. With an empty list of tools it would never meet one.
    return !session.caller().signedIn() && (shared_.requireSignIn || (!anyOpen_ && session.offersOAuth()));
}

Answer Server::answer(const Context& context) const {
    enum class Era { both, legacy, modern };
    using Method = Answer (Server::*)(const Context&) const;
    static const TextMap<std::pair<Method, Era>> methods{
        {"tools/call", {&Server::callTool, Era::both}},
        {"prompts/get", {&Server::getPrompt, Era::both}},
        {"resources/read", {&Server::readResource, Era::both}},
        {"completion/complete", {&Server::complete, Era::both}},
        {"tools/list", {&Server::list, Era::both}},
        {"prompts/list", {&Server::list, Era::both}},
        {"resources/list", {&Server::list, Era::both}},
        {"resources/templates/list", {&Server::list, Era::both}},
        {"initialize", {&Server::describeServer, Era::legacy}},
        {"ping", {&Server::ping, Era::legacy}},
        {"logging/setLevel", {&Server::setLogLevel, Era::legacy}},
        {"resources/subscribe", {&Server::subscribe, Era::legacy}},
        {"resources/unsubscribe", {&Server::subscribe, Era::legacy}},
        {"server/discover", {&Server::describeServer, Era::modern}},
        {"subscriptions/listen", {&Server::listen, Era::modern}},
    };
    const auto method = methods.find(context.request.method);
    const Era other = context.modern() ? Era::legacy : Era::modern;
    if (method == methods.end() || method->second.second == other) return unknownMethod(context);
    return (this->*method->second.first)(context);
}

Answer Server::unknownMethod(const Context& context) const {
    // A 404 would make an older client start a new session.
    const int status = context.modern() ? 404 : 200;
    Unanswered unknown{{Code::methodNotFound, "There is no method " + excerpt(context.request.method) + ".", status}};
    co_return unknown;
}

Answer Server::describeServer(const Context& context) const {
    ResultReply reply(context.out, context.request);
    if (context.modern()) {
        reply.out.key("supportedVersions").strings(revisionNames);
    } else {
        reply.out.key("protocolVersion").string(nameOf(context.request.revision));
        writeServerInfo(reply.out.key("serverInfo"));
    }
    reply.out.key("capabilities").raw(capabilities).optional("instructions", instructions_);
    reply.neverCache();
    reply.finish();
    co_return std::nullopt;
}

Answer Server::ping(const Context& context) const {
    ResultReply(context.out, context.request).finish();
    co_return std::nullopt;
}

Answer Server::list(const Context& context) const {
    const auto cursor = context.request.params.get("cursor");
    const auto position = cursor.is(json::Kind::null) ? std::string(cursorPrefix) : cursor.string();
    if (!position.starts_with(cursorPrefix)) co_return badParams("The cursor is not one that this server gave out.");
    const auto after = std::string_view(position).substr(cursorPrefix.size());

    const std::string& method = context.request.method;
    const auto member = method == "resources/templates/list" ? "resourceTemplates" : cut(method, '/').first;
    std::vector<Entry> entries;
    const auto from = [&](const auto& shelf) {
        return shelf.list(context.session, context.request.revision, after, entries);
    };
    auto listing = member == "tools"     ? from(tools_)
                   : member == "prompts" ? from(prompts_)
                                         : from(member == "resources" ? resources_ : templates_);
    Failure failure = co_await std::move(listing);

    std::map<std::string, std::string, std::less<>> added;
    if (!failure && member == "tools") failure = co_await listAddedTools(context.session, added);
    if (failure) co_return methodFailure(*failure);
    const auto firstAdded = entries.insert(entries.end(), added.upper_bound(after), added.end());
    std::inplace_merge(entries.begin(), firstAdded, entries.end());
    writePage(context, member, entries);
    co_return std::nullopt;
}

Task<Failure> Server::listAddedTools(Session& session,
                                     std::map<std::string, std::string, std::less<>>& definitions) const {
    std::vector<ToolDefinition> added;
    for (const ToolSource* source : sources_) {
        if (Failure failure = co_await source->list(session, added)) co_return failure;
    }
    for (const auto& tool : added) {
        if (tools_.find(tool.name) != nullptr || !definitions.emplace(tool.name, definitionOf(tool)).second) {
            shared_.log.warn(fmt::format("A tool named {} is ignored, as an earlier one has that name.", tool.name));
        }
    }
    co_return std::nullopt;
}

}  // namespace howdah::mcp
