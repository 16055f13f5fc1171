#include "bus/switchboard.hpp"

#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::host {
namespace {

constexpr std::size_t secretSize = 32;

}  // namespace

Switchboard::Switchboard(Settings& settings) {
    const auto secret = settings.find("cluster.secret");
    if (secret && secret->size() < secretSize) settings.refuse("cluster.secret", "must have 32 random bytes or more");
    clustered_ = secret.has_value();
    secret_ = secret.value_or(randomBytes(secretSize));
}

void Switchboard::publish(std::string_view topic, std::string_view message) {
    call(topics_, topic, message);
    if (!clustered_) return;
    const std::lock_guard lock(mutex_);
    if (sender_) sender_(fmt::format("{}\n{}", topic, message));
}

std::string Switchboard::key(std::string_view purpose) const {
    return hmac(secret_, purpose);
}

std::vector<std::string> Switchboard::channels() const {
    std::vector<std::string> names;
    for (const auto& entry : channels_) names.push_back(entry.first);
    return names;
}

void Switchboard::sendTo(std::function<void(std::string)> sender) {
    const std::lock_guard lock(mutex_);
    sender_ = std::move(sender);
}

void Switchboard::receive(std::string_view topicAndMessage) const {
    const auto [topic, message] = cut(topicAndMessage, '\n');
    call(topics_, topic, message);
}

void Switchboard::setListening(bool listening) const {
    for (const auto& watcher : watchers_) watcher(listening);
}

void Switchboard::call(const Handlers& handlers, std::string_view name, std::string_view text) {
    for (auto [each, end] = handlers.equal_range(name); each != end; ++each) each->second(text);
}

}  // namespace howdah::host
