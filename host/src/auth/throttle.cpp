#include "auth/throttle.hpp"

#include <algorithm>
#include <vector>

namespace howdah::host {
namespace {

constexpr int freeFailuresForName = 3;
/// Trying one password on many names is slowed too, but later, as many people may share an address.
constexpr int freeFailuresForAddress = 50;
constexpr Clock::duration firstGap = 125ms;
constexpr int mostDoublings = 3;
constexpr Clock::duration longestWait = 3s;
constexpr Clock::duration memory = 5min;
constexpr std::size_t mostRecords = 20000;

std::string keyOf(const Throttle::Attempt& attempt) {
    return attempt.address + " " + std::to_string(std::hash<std::string>{}(attempt.name));
}

/// A wrong password that comes again is no new guess. It waits in a line of its own, so that a client with a stale
/// one cannot crowd out the right one.
std::string repeatKeyOf(const Throttle::Attempt& attempt) {
    return keyOf(attempt) + " " + std::to_string(attempt.guess);
}

}  // namespace

std::pair<Throttle::Record*, Clock::duration> Throttle::brake(const Attempt& attempt, Clock::time_point now) {
    if (records_.empty()) return {};
    std::vector lines{std::pair(repeatKeyOf(attempt), freeFailuresForName)};
    if (!isRepeat(attempt, now))
        lines = {{attempt.address, freeFailuresForAddress}, {keyOf(attempt), freeFailuresForName}};
    for (const auto& [key, free] : lines) {
        const auto record = records_.find(key);
        if (record == records_.end() || record->second.failures < free || now - record->second.lastFailure > memory)
            continue;
        return {&record->second, firstGap * (1 << std::min(record->second.failures - free, mostDoublings))};
    }
    return {};
}

bool Throttle::isRepeat(const Attempt& attempt, Clock::time_point now) const {
    const auto record = records_.find(repeatKeyOf(attempt));
    return record != records_.end() && now - record->second.lastFailure <= memory;
}

bool Throttle::slows(const Attempt& attempt, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    return brake(attempt, now).first != nullptr;
}

std::optional<Clock::duration> Throttle::book(const Attempt& attempt, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    const auto [record, gap] = brake(attempt, now);
    if (record == nullptr) return Clock::duration::zero();
    const auto turn = std::max({now, record->nextTurn, record->lastFailure + gap});
    if (turn - now > longestWait) return std::nullopt;
    // Attempts that overlap are no person retyping a password.
    record->nextTurn = turn + (record->nextTurn > now ? firstGap * (1 << mostDoublings) : gap);
    return turn - now;
}

void Throttle::failed(const Attempt& attempt, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    // The table makes room by forgetting those who have failed least.
    for (int few = 1; records_.size() >= mostRecords; few *= 2) {
        std::erase_if(records_, [&](auto& each) {
            return each.second.failures <= few || now - each.second.lastFailure > memory;
        });
    }
    const auto count = [&](Record& record) {
        record.failures = now - record.lastFailure > memory ? 1 : record.failures + 1;
        record.lastFailure = now;
        return record.failures;
    };
    if (count(records_[repeatKeyOf(attempt)]) > 1) return;
    // One client that hammers one name counts only a few times against its neighbours at the same address.
    if (count(records_[keyOf(attempt)]) <= freeFailuresForName) count(records_[attempt.address]);
}

void Throttle::succeeded(const Attempt& attempt) {
    const std::lock_guard lock(mutex_);
    if (records_.empty()) return;
    records_.erase(keyOf(attempt));
    records_.erase(repeatKeyOf(attempt));
}

}  // namespace howdah::host
