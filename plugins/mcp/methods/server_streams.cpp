// The methods by which a client asks to be told things.
#include "methods/server.hpp"

#include <howdah/event_stream.hpp>

namespace howdah::mcp {
namespace {

constexpr std::size_t longestUri = 2048;

Unanswered needsSession() {
    return {{Code::invalidRequest, "This needs the Mcp-Session-Id that initialize gives.", 400}};
}

Unanswered tooManyUris() {
    return badParams(
        fmt::format("A client can subscribe to {} resources, with URIs of up to {} bytes.", Hub::mostUris, longestUri));
}

}  // namespace

std::string farewell(const Hub::Subscription& subscription) {
    return fmt::format(R"({{"jsonrpc":"2.0","id":{0},"result":{{"resultType":"complete","_meta":{{"{1}":{0}}}}}}})",
                       subscription.interest.id, meta::subscriptionId);
}

Answer Server::setLogLevel(const Context& context) const {
    const auto level = logLevelNamed(context.request.params.string("level").value_or(""));
    if (!level) co_return badParams(fmt::format("The level must be one of: {}.", fmt::join(logLevelNames, ", ")));
    if (context.peer.client.empty()) co_return needsSession();
    shared_.hub.setLogLevel(context.peer.client, *level);
    co_return co_await ping(context);
}

Answer Server::subscribe(const Context& context) const {
    const auto uri = context.request.params.string("uri");
    if (!uri) co_return badParams("params.uri must be a string.");
    if (context.peer.client.empty()) co_return needsSession();
    std::optional<std::size_t> terms;
    if (context.request.method == "resources/subscribe") {
        const Resource* resource = resourceAt(*uri);
        if (resource == nullptr) co_return noSuchResource(context, *uri);
        if (const Failure failure = co_await context.session.admit(*resource->routine)) co_return refusal(*failure);
        std::vector<const Routine*> granted(1, resource->routine);
        if (const Failure failure = co_await context.session.keepCallable(granted)) co_return methodFailure(*failure);
        if (granted.empty()) co_return noSuchResource(context, *uri);
        terms = resource->terms();
    }
    if (uri->size() > longestUri || !shared_.hub.subscribe(context.peer.client, *uri, terms)) co_return tooManyUris();
    co_return co_await ping(context);
}

Answer Server::listen(const Context& context) const {
    const auto asked = context.request.params.get("notifications");
    if (!asked.is(json::Kind::object)) co_return badParams("params.notifications must be an object.");
    const auto filter = asked.members();
    const auto uris = filter.get("resourceSubscriptions").elements();
    if (uris.size() > Hub::mostUris) co_return tooManyUris();
    if (shared_.hub.streamCount() >= shared_.mostStreams) co_return refusal(tooManyStreams());

    std::map<std::string, const Resource*> resources;
    std::vector<const Routine*> granted;
    for (const auto& uri : uris) {
        if (uri.text().size() > longestUri) co_return tooManyUris();
        if (const Resource* resource = resourceAt(uri.string()))
            granted.push_back((resources[uri.string()] = resource)->routine);
    }
    if (const Failure failure = co_await context.session.keepCallable(granted)) co_return methodFailure(*failure);

    Hub::Interest interest{.id = std::string(context.request.id)};
    std::string honoured;
    json::Writer out(honoured);
    out.key("notifications").beginObject();
    for (std::size_t i = 0; i < listNames.size(); ++i) {
        const auto key = fmt::format("{}ListChanged", listNames[i]);
        interest.lists[i] = filter.get(key).text() == "true";
        if (interest.lists[i]) out.key(key).boolean(true);
    }
    std::vector<std::string_view> subscribed;
    for (const auto& entry : resources) {
        if (std::ranges::count(granted, entry.second->routine) == 0) continue;
        interest.uris[TextHash()(entry.first)] = entry.second->terms();
        subscribed.push_back(entry.first);
    }
    if (!subscribed.empty()) out.key("resourceSubscriptions").strings(subscribed);
    out.endObject();

    const auto loop = co_await boost::asio::this_coro::executor;
    context.peer.follow(std::make_shared<Hub::Subscription>(shared_.hub, loop, std::move(interest), honoured));
    co_return std::nullopt;
}

}  // namespace howdah::mcp
