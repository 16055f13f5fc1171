#include "conversation/hub.hpp"

#include "protocol/reply.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>

namespace howdah::mcp {
namespace {

constexpr std::size_t mostNotes = 20000;

std::string newId() {
    return toBase64(randomBytes(12), Base64::url);
}

/// However a client has escaped the id.
std::string keyOf(std::string_view client, std::string_view id) {
    return std::string(client) + " " + json::canonical(json::Value(id));
}

}  // namespace

Hub::Hub(Bus& bus) : bus_(bus) {
    const auto locked = [this](auto handler) {
        return [this, handler](std::string_view text) {
            const std::lock_guard lock(mutex_);
            handler(text);
        };
    };
    bus.onNotify("howdah_resource", locked([this](auto uri) { resourceChanged(uri); }));
    bus.onNotify("howdah_tools", locked([this](auto) { listChanged(List::tools); }));
    bus.onMessage("mcp cancel", locked([this](auto key) { cancel(key); }));
    bus.onMessage("mcp answer", locked([this](auto text) { answer(cut(text, '\n').first, cut(text, '\n').second); }));
    bus.onMessage("mcp note", locked([this](auto text) { note(text); }));
}

Hub::Running::Running(Hub& hub, std::string_view client, std::string_view id) : hub_(hub) {
    auto key = keyOf(client, id);
    const std::lock_guard lock(hub.mutex_);
    place_ = hub.running_.emplace(std::move(key), stop_);
}

Hub::Running::~Running() {
    const std::lock_guard lock(hub_.mutex_);
    hub_.running_.erase(place_);
}

Hub::Question::Question(Hub& hub, const boost::asio::any_io_executor& loop, std::string_view client)
    : id('"' + newId() + '"'), mailbox(loop), hub_(hub), key_(keyOf(client, id)) {
    const std::lock_guard lock(hub.mutex_);
    hub.questions_.emplace(key_, &mailbox);
}

Hub::Question::~Question() {
    const std::lock_guard lock(hub_.mutex_);
    hub_.questions_.erase(key_);
}

Hub::Subscription::Subscription(Hub& hub, const boost::asio::any_io_executor& loop, Interest wanted,
                                std::string_view honoured)
    : interest(std::move(wanted)), mailbox(loop), hub_(hub), stream_(newId()) {
    if (!interest.id.empty()) tell("notifications/subscriptions/acknowledged", honoured);
    // Each message goes out on one stream only, so this one replaces any other of its client's.
    if (!interest.client.empty()) hub.bus_.publish("mcp note", fmt::format("{} stream {}", interest.client, stream_));
    const std::lock_guard lock(hub.mutex_);
    hub.subscriptions_.insert(this);
    if (!interest.client.empty()) hub.standing_[interest.client] = this;
}

Hub::Subscription::~Subscription() {
    const std::lock_guard lock(hub_.mutex_);
    hub_.subscriptions_.erase(this);
    const auto standing = hub_.standing_.find(interest.client);
    if (standing != hub_.standing_.end() && standing->second == this) hub_.standing_.erase(standing);
}

void Hub::Subscription::tell(std::string_view method, std::string_view params) {
    const auto tag = interest.id.empty() ? ""
                                         : fmt::format(R"({}"_meta":{{"{}":{}}})", params.empty() ? "" : ",",
                                                       meta::subscriptionId, interest.id);
    mailbox.post(notification(method, fmt::format("{{{}{}}}", params, tag)));
}

void Hub::take(const Message& message, std::string_view client) {
    const bool isAnswer = message.kind == Message::Kind::response && !message.id.empty();
    if (client.empty() || (!isAnswer && message.method != "notifications/cancelled")) return;
    const auto key = keyOf(client, isAnswer ? message.id : message.params.get("requestId").text());
    std::unique_lock lock(mutex_);
    if (isAnswer ? answer(key, message.result.text()) : cancel(key)) return;
    lock.unlock();
    if (isAnswer) {
        bus_.publish("mcp answer", fmt::format("{}\n{}", key, message.result.text()));
    } else {
        bus_.publish("mcp cancel", key);
    }
}

bool Hub::cancel(std::string_view key) {
    const auto [first, end] = running_.equal_range(std::string(key));
    for (auto each = first; each != end; ++each) each->second.request_stop();
    return first != end;
}

bool Hub::answer(std::string_view key, std::string_view result) {
    const auto question = questions_.find(key);
    if (question != questions_.end()) question->second->post(std::string(result));
    return question != questions_.end();
}

void Hub::setLogLevel(std::string_view client, LogLevel level) {
    bus_.publish("mcp note", fmt::format("{} level {}", client, static_cast<int>(level)));
}

std::optional<LogLevel> Hub::logLevel(std::string_view client) {
    const std::lock_guard lock(mutex_);
    const auto notes = notes_.find(client);
    return notes == notes_.end() ? std::nullopt : notes->second.level;
}

bool Hub::subscribe(std::string_view client, std::string_view uri, std::optional<std::size_t> terms) {
    bus_.publish("mcp note", fmt::format("{} {} {} {}", client, terms ? "subscribe" : "unsubscribe", TextHash()(uri),
                                         terms.value_or(0)));
    const std::lock_guard lock(mutex_);
    return !terms || notesOf(client).uris.contains(TextHash()(uri));
}

void Hub::note(std::string_view message) {
    const auto [client, rest] = cut(message, ' ');
    const auto [what, value] = cut(rest, ' ');
    if (what == "stream") {
        const auto standing = standing_.find(client);
        if (standing != standing_.end() && standing->second->stream_ != value) standing->second->mailbox.close();
        return;
    }
    Notes& notes = notesOf(client);
    const auto number = parseCount(cut(value, ' ').first).value_or(0);
    if (what == "level") {
        notes.level = static_cast<LogLevel>(number);
        return;
    }
    notes.uris.erase(number);
    if (what == "subscribe" && notes.uris.size() < mostUris)
        notes.uris[number] = parseCount(cut(value, ' ').second).value_or(0);
}

Hub::Notes& Hub::notesOf(std::string_view client) {
    if (const auto known = notes_.find(client); known != notes_.end()) {
        ages_.splice(ages_.end(), ages_, known->second.age);
        return known->second;
    }
    // A client that is listening goes to the back of the line, unless all of them are.
    for (auto spared = notes_.size(); notes_.size() >= mostNotes;) {
        if (spared-- > 0 && standing_.contains(ages_.front())) {
            ages_.splice(ages_.end(), ages_, ages_.begin());
        } else {
            notes_.erase(ages_.front());
            ages_.pop_front();
        }
    }
    return notes_[std::string(client)] = {.age = ages_.emplace(ages_.end(), client)};
}

void Hub::publish(const std::array<std::size_t, listNames.size()>& digests, std::set<std::size_t> terms) {
    const std::lock_guard lock(mutex_);
    terms_ = std::move(terms);
    const auto earlier = std::exchange(digests_, digests).value_or(digests);
    for (std::size_t i = 0; i < digests.size(); ++i) {
        if (digests[i] != earlier[i]) listChanged(static_cast<List>(i));
    }
}

std::size_t Hub::streamCount() {
    const std::lock_guard lock(mutex_);
    return subscriptions_.size();
}

void Hub::listChanged(List list) {
    const auto index = static_cast<std::size_t>(list);
    const auto method = fmt::format("notifications/{}/list_changed", listNames[index]);
    for (Subscription* each : subscriptions_) {
        if (each->interest.lists[index]) each->tell(method);
    }
}

bool Hub::wants(const Interest& interest, std::string_view uri) const {
    const auto notes = notes_.find(interest.client);
    const Uris& uris = notes == notes_.end() ? interest.uris : notes->second.uris;
    const auto subscribed = uris.find(TextHash()(uri));
    return subscribed != uris.end() && terms_.contains(subscribed->second);
}

void Hub::resourceChanged(std::string_view uri) {
    std::string params;
    json::Writer(params).key("uri").string(uri);
    for (Subscription* each : subscriptions_) {
        if (wants(each->interest, uri)) each->tell("notifications/resources/updated", params);
    }
}

}  // namespace howdah::mcp
