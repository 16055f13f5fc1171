// The methods that run a routine.
#include "conversation/invocation.hpp"
#include "conversation/reporter.hpp"
#include "methods/server.hpp"

namespace howdah::mcp {
namespace {

std::optional<Unanswered> checkNameAndArguments(const Message& request) {
    if (!request.params.get("name").is(json::Kind::string)) return badParams("params.name must be a string.");
    const auto arguments = request.params.get("arguments");
    if (arguments.is(json::Kind::object) || arguments.is(json::Kind::null)) return std::nullopt;
    return badParams("params.arguments must be an object.");
}

std::vector<Argument> argumentsOf(const Message& request) {
    std::vector<Argument> arguments;
    for (auto& member : request.params.get("arguments").members()) {
        arguments.push_back({std::move(member.key), Argument::Form::json, member.value.text()});
    }
    return arguments;
}

/// A function that returns one row gives this where its query found none.
bool isRowOfNulls(const Call& call) {
    const Result& result = call.routine.steps.front().result;
    if (call.routine.keyed || result.set || result.row != Result::Row::object || call.routine.raw.enabled) return false;
    return std::ranges::all_of(json::Value(call.output).members(),
                               [](auto& each) { return each.value.is(json::Kind::null); });
}

}  // namespace

Answer Server::callTool(const Context& context) const {
    const Message& request = context.request;
    if (auto malformed = checkNameAndArguments(request)) co_return malformed;
    const auto name = request.params.get("name").string();
    const Tool* tool = tools_.find(name);
    if (tool == nullptr) co_return co_await callAddedTool(context, name);

    std::string result = tool->openResult();
    Call call(*tool->routine, result);
    call.arguments = argumentsOf(request);
    call.plain = tool->form == Tool::Form::media;
    Invoked invoked = co_await invoke(context, *tool, call);
    if (!invoked.outcome) co_return std::move(invoked.unanswered);
    const Failure& failure = invoked.outcome->failure;
    if (!failure) tool->writeResult(request, result, invoked.outcome->kind, context.out);
    if (failure && !(failure->outdated && context.peer.serveAgain())) writeToolError(request, *failure, context.out);
    co_return std::nullopt;
}

Answer Server::callAddedTool(const Context& context, const std::string& name) const {
    const auto arguments = context.request.params.get("arguments");
    Reporter reporter(context, name);
    const ToolRequest request{name, arguments.is(json::Kind::null) ? json::Value("{}") : arguments, reporter.conduct()};
    const auto started = std::chrono::steady_clock::now();
    for (const ToolSource* source : sources_) {
        const ToolResult result = co_await source->call(context.session, request);
        if (!result.failure && result.kind == ToolResult::Kind::unknown) continue;
        // A source that fails before it has found the tool may have been given any name.
        context.session.record(
            result.kind == ToolResult::Kind::unknown && !reservedNames_.contains(name) ? "(unknown)" : name, started,
            result.failure);
        if (result.failure) {
            writeToolError(context.request, *result.failure, context.out);
        } else {
            writeAddedResult(context.request, result, context.out);
        }
        co_return std::nullopt;
    }
    if (!reservedNames_.contains(name) || context.session.caller().signedIn())
        co_return badParams("Unknown tool: " + excerpt(name));
    const Failure challenge = context.session.challenge();
    context.session.record(name, started, challenge);
    co_return refusal(*challenge);
}

Answer Server::getPrompt(const Context& context) const {
    if (auto malformed = checkNameAndArguments(context.request)) co_return malformed;
    const auto name = context.request.params.get("name").string();
    const Prompt* prompt = prompts_.find(name);
    if (prompt == nullptr) co_return badParams("Unknown prompt: " + excerpt(name));

    std::string result;
    Call call(*prompt->routine, result);
    call.arguments = argumentsOf(context.request);
    // Clients send a field that the user has left blank.
    std::erase_if(call.arguments, [&](const Argument& argument) {
        const auto index = prompt->argumentNamed(argument.name);
        return argument.view == R"("")" && index && call.routine.parameters[*index].optional;
    });
    call.plain = prompt->plain();
    Invoked invoked = co_await invoke(context, *prompt, call);
    if (!invoked.outcome) co_return std::move(invoked.unanswered);
    if (invoked.outcome->failure) co_return context.failed(*invoked.outcome->failure);
    prompt->writeResult(context.request, result, context.out);
    co_return std::nullopt;
}

const Resource* Server::resourceAt(std::string_view uri) const {
    if (const Resource* exact = resources_.find(uri)) return exact;
    const Resource* best = nullptr;
    for (const auto& entry : templates_.all()) {
        const UriTemplate& pattern = entry.second.pattern;
        if ((best == nullptr || pattern.literalSize() >= best->pattern.literalSize()) && pattern.match(uri))
            best = &entry.second;
    }
    return best;
}

Unanswered Server::noSuchResource(const Context& context, std::string_view uri) {
    Unanswered unknown{{context.modern() ? Code::invalidParams : Code::resourceNotFound,
                        "There is no resource " + excerpt(uri) + "."}};
    json::Writer(unknown.error.data).beginObject().key("uri").string(uri).endObject();
    return unknown;
}

Answer Server::readResource(const Context& context) const {
    const auto uri = context.request.params.string("uri");
    if (!uri) co_return badParams("params.uri must be a string.");
    const Resource* resource = resourceAt(*uri);
    if (resource == nullptr) co_return noSuchResource(context, *uri);

    std::string result;
    Call call(*resource->routine, result);
    call.arguments = resource->argumentsIn(*uri).value();
    call.plain = true;
    Invoked invoked = co_await invoke(context, *resource, call);
    if (!invoked.outcome) co_return std::move(invoked.unanswered);
    if (invoked.outcome->failure) co_return context.failed(*invoked.outcome->failure);
    if (invoked.outcome->kind == Outcome::Kind::null || isRowOfNulls(call)) co_return noSuchResource(context, *uri);
    resource->writeResult(context.request, *uri, result, context.out);
    co_return std::nullopt;
}

Answer Server::complete(const Context& context) const {
    const auto reference = context.request.params.get("ref").members();
    const auto argument = context.request.params.get("argument").members().string("name");
    if (!argument) co_return badParams("params.argument must have a name and a value.");

    const Offer* offer = nullptr;
    std::optional<std::size_t> parameter;
    if (reference.string("type") == "ref/prompt") {
        offer = prompts_.find(reference.get("name").string());
        if (offer != nullptr) parameter = offer->argumentNamed(*argument);
    } else if (const auto uri = reference.string("uri")) {
        offer = resources_.find(*uri);
        for (const auto& entry : templates_.all()) {
            if (entry.second.uri == *uri) offer = &entry.second;
        }
        if (offer != nullptr) parameter = offer->routine->findParameter(*argument);
    }
    if (offer == nullptr) co_return badParams("params.ref names no prompt and no resource template.");
    if (const Failure failure = co_await context.session.admit(*offer->routine)) co_return refusal(*failure);
    co_return co_await completions_.complete(context, *offer, parameter);
}

}  // namespace howdah::mcp
