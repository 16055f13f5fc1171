#pragma once

#include <howdah/call.hpp>
#include <howdah/mailbox.hpp>
#include <howdah/observer.hpp>
#include <howdah/text.hpp>

#include <list>
#include <mutex>
#include <unordered_set>

namespace howdah::cache {

using Clock = std::chrono::steady_clock;

struct Entry {
    std::string result;
    Outcome outcome;
    Clock::time_point expires;
};

/// Results within a bound on their size. The least recently used go first. Thread: any.
class Store {
public:
    /// One run that others are waiting for.
    struct Flight {
        std::vector<Mailbox*> waiters;
        bool landed = false;
        /// Null if it has given nothing that can be kept.
        std::shared_ptr<const Entry> entry;
    };

    class Region;

    /// One of the two, or neither if nothing can be kept just now.
    struct Found {
        std::shared_ptr<const Entry> entry;
        std::shared_ptr<Flight> flight;
        /// The flight is new, so the finder must run the routine and land it.
        bool leads = false;
    };

    struct Counts {
        std::atomic<std::int64_t>& hits;
        std::atomic<std::int64_t>& misses;
        std::atomic<std::int64_t>& bytes;
    };

    Store(std::size_t capacity, Counts counts) : capacity_(static_cast<std::int64_t>(capacity)), counts_(counts) {}

    Found find(Region& region, const std::string& key, Clock::time_point now);
    /// Keeps the entry unless the region was invalidated meanwhile. Only the first call for a flight counts.
    void land(Region& region, const std::string& key, Flight& flight, std::shared_ptr<const Entry> entry);
    /// The mailbox is closed when the flight lands. Call it again with `waiting` false before the mailbox goes.
    std::shared_ptr<const Entry> await(Flight& flight, Mailbox& mailbox, bool waiting);

    /// Drops the results of the routines with that name, or of all for an empty one.
    void invalidate(std::string_view name);
    /// Nothing is kept while an invalidation could go unheard.
    void setEnabled(bool enabled);

private:
    struct Place {
        Region* region;
        const std::string* key;
    };

    struct Slot {
        std::shared_ptr<const Entry> entry;
        std::list<Place>::iterator age;
    };

    void drop(Place place);
    void clear(Region& region);

    std::int64_t capacity_;
    Counts counts_;
    std::mutex mutex_;
    bool enabled_ = false;
    std::list<Place> ages_;
    std::unordered_set<Region*> regions_;
};

/// The results of one routine of one catalog. They go with it.
class Store::Region {
public:
    Region(Store& store, std::vector<std::string> names);
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    ~Region();

private:
    friend Store;
    Store& store_;
    std::vector<std::string> names_;
    TextMap<Slot> slots_;
    TextMap<std::shared_ptr<Flight>> flights_;
};

}  // namespace howdah::cache
