#include "board.hpp"

#include <algorithm>

namespace howdah::events {
namespace {

std::string encode(const Event& event) {
    std::string text;
    json::Writer out(text);
    out.beginArray().strings(std::array<std::string_view, 6>{event.topic, event.publisher, event.scope, event.caller,
                                                             event.execution, event.text});
    out.beginObject();
    for (const auto& value : event.values) out.key(value.first).string(value.second);
    out.endObject().endArray();
    return text;
}

Event decode(std::string_view text) {
    const auto halves = json::Value(text).elements();
    const auto fields = halves.at(0).elements();
    const auto field = [&](std::size_t index) { return fields.at(index).string(); };
    Event event{field(0), field(1), field(2), field(3), field(4), {}, field(5)};
    for (const auto& member : halves.at(1).members()) event.values.emplace_back(member.key, member.value.string());
    return event;
}

}  // namespace

bool Interest::covers(const Event& event, const Scope& scope) const {
    if (!execution.empty() && !event.execution.empty() && execution != event.execution) return false;
    for (const auto& own : values) {
        const auto theirs = std::ranges::find(event.values, own.first, &Values::value_type::first);
        if (theirs != event.values.end() && theirs->second != own.second) return false;
    }
    switch (scope.kind) {
    case Scope::Kind::all:
        return true;
    case Scope::Kind::matching:
        return publishers.contains(event.publisher);
    case Scope::Kind::caller:
        return caller.signedIn() && caller.key() == event.caller;
    default:
        return caller.signedIn() && (scope.roles.empty() || caller.hasAnyRole(scope.roles));
    }
}

Board::Board(Bus& bus) : bus_(bus) {
    bus.onMessage("event", [this](std::string_view message) { deliver(message); });
}

Board::Listener::Listener(Board& board, const boost::asio::any_io_executor& loop, Interest wanted)
    : interest(std::move(wanted)), mailbox(loop), board_(board) {
    const std::lock_guard lock(board.mutex_);
    board.listeners_[interest.topic].insert(this);
    ++board.count_;
    if (board.terms_ && !board.terms_->contains(interest.terms)) mailbox.close();
}

Board::Listener::~Listener() {
    const std::lock_guard lock(board_.mutex_);
    auto& neighbours = board_.listeners_[interest.topic];
    neighbours.erase(this);
    if (neighbours.empty()) board_.listeners_.erase(interest.topic);
    --board_.count_;
}

void Board::publish(const Event& event) {
    bus_.publish("event", encode(event));
}

void Board::deliver(std::string_view message) {
    if (count_ == 0) return;
    const Event event = decode(message);
    const auto scope = Scope::parse(event.scope).value_or(Scope());
    const std::lock_guard lock(mutex_);
    const auto topic = listeners_.find(event.topic);
    if (topic == listeners_.end()) return;
    for (Listener* listener : topic->second) {
        if (listener->interest.covers(event, scope)) listener->mailbox.post(event.text);
    }
}

void Board::keepOnly(std::set<std::size_t> terms) {
    const std::lock_guard lock(mutex_);
    for (const auto& topic : listeners_) {
        for (Listener* listener : topic.second) {
            if (!terms.contains(listener->interest.terms)) listener->mailbox.close();
        }
    }
    terms_ = std::move(terms);
}

}  // namespace howdah::events
