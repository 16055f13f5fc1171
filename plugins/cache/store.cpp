#include "store.hpp"

#include <algorithm>

namespace howdah::cache {
namespace {

std::int64_t costOf(const std::string& key, const Entry& entry) {
    constexpr std::size_t nodes = 256;
    return static_cast<std::int64_t>(key.size() + entry.result.capacity() + sizeof entry + nodes);
}

}  // namespace

Store::Region::Region(Store& store, std::vector<std::string> names) : store_(store), names_(std::move(names)) {
    const std::lock_guard lock(store.mutex_);
    store.regions_.insert(this);
}

Store::Region::~Region() {
    const std::lock_guard lock(store_.mutex_);
    store_.clear(*this);
    store_.regions_.erase(this);
}

Store::Found Store::find(Region& region, const std::string& key, Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    if (!enabled_) return {};
    if (const auto slot = region.slots_.find(key); slot != region.slots_.end()) {
        if (now < slot->second.entry->expires) {
            ages_.splice(ages_.end(), ages_, slot->second.age);
            ++counts_.hits;
            return {slot->second.entry};
        }
        drop(*slot->second.age);
    }
    ++counts_.misses;
    auto& flight = region.flights_[key];
    const bool leads = !flight;
    if (leads) flight = std::make_shared<Flight>();
    return {nullptr, flight, leads};
}

void Store::land(Region& region, const std::string& key, Flight& flight, std::shared_ptr<const Entry> entry) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(flight.landed, true)) return;
    flight.entry = entry;
    for (Mailbox* waiter : flight.waiters) waiter->close();

    const auto current = region.flights_.find(key);
    if (current == region.flights_.end() || current->second.get() != &flight) return;
    region.flights_.erase(current);
    if (!entry) return;
    counts_.bytes += costOf(key, *entry);
    const auto slot = region.slots_.emplace(key, Slot{std::move(entry)}).first;
    slot->second.age = ages_.insert(ages_.end(), {&region, &slot->first});
    while (counts_.bytes > capacity_) drop(ages_.front());
}

std::shared_ptr<const Entry> Store::await(Flight& flight, Mailbox& mailbox, bool waiting) {
    const std::lock_guard lock(mutex_);
    if (flight.landed) {
        mailbox.close();
    } else if (waiting) {
        flight.waiters.push_back(&mailbox);
    } else {
        std::erase(flight.waiters, &mailbox);
    }
    return flight.entry;
}

void Store::invalidate(std::string_view name) {
    const std::lock_guard lock(mutex_);
    for (Region* region : regions_) {
        if (name.empty() || std::ranges::count(region->names_, lower(name)) > 0) clear(*region);
    }
}

void Store::setEnabled(bool enabled) {
    const std::lock_guard lock(mutex_);
    enabled_ = enabled;
    for (Region* region : regions_) clear(*region);
}

void Store::drop(Place place) {
    const auto slot = place.region->slots_.find(*place.key);
    counts_.bytes -= costOf(slot->first, *slot->second.entry);
    ages_.erase(slot->second.age);
    place.region->slots_.erase(slot);
}

void Store::clear(Region& region) {
    while (!region.slots_.empty()) drop(*region.slots_.begin()->second.age);
    // What is running may have read the old rows.
    region.flights_.clear();
}

}  // namespace howdah::cache
