#pragma once

#include "offers/offer.hpp"

#include <howdah/surface.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <map>

namespace howdah::mcp {

/// What a list is sorted by, and an entry's JSON.
using Entry = std::pair<std::string_view, std::string_view>;

/// The offers of one kind, each under a key of its own.
template <typename Kind>
class Shelf {
public:
    /// `noun` is for listings, and the other two are for the author of a collision.
    Shelf(std::string_view noun, std::string_view keyNoun, std::string_view fix)
        : noun_(noun), keyNoun_(keyNoun), fix_(fix) {}

    void add(const std::string& key, Kind offer, Report& report) {
        const Routine& routine = *offer.routine;
        const auto [entry, isNew] = offers_.try_emplace(key, std::move(offer));
        const auto collide = [&](const Routine& one, const Routine& other) {
            const auto cause = fmt::format("It and {} both claim the {} {} {}.", other.place, noun_, keyNoun_, key);
            report.fault(one.place, {cause, std::string(fix_)});
        };
        if (isNew) return;
        collide(routine, *entry->second.routine);
        collide(*entry->second.routine, routine);
    }

    const Kind* find(std::string_view key) const {
        const auto entry = offers_.find(key);
        return entry == offers_.end() ? nullptr : &entry->second;
    }

    const std::map<std::string, Kind, std::less<>>& all() const { return offers_; }

    /// Appends, in order, the entries past `after` that the caller may use.
    Task<Failure> list(Session& session, Revision revision, std::string_view after, std::vector<Entry>& entries) const {
        const auto first = offers_.upper_bound(after);
        std::vector<const Routine*> routines;
        for (auto next = first; next != offers_.end(); ++next) routines.push_back(next->second.routine);
        Failure failure = co_await session.keepCallable(routines);
        auto next = first;
        for (const Routine* kept : routines) {
            while (next->second.routine != kept) ++next;
            entries.emplace_back(next->first, next->second.definition(revision));
        }
        co_return failure;
    }

    void appendListings(std::vector<Listing>& listings) const {
        for (const auto& entry : offers_) listings.push_back({std::string(noun_), entry.first, entry.second.routine});
    }

    /// Differs whenever some caller's list may.
    std::size_t digest() const {
        std::size_t sum = 0;
        for (const auto& entry : offers_) {
            const Routine& routine = *entry.second.routine;
            sum += TextHash()(entry.second.definition(Revision::july2026)) *
                   (TextHash()(routine.accessFingerprint()) | 1U);
        }
        return sum;
    }

private:
    std::string_view noun_;
    std::string_view keyNoun_;
    std::string_view fix_;
    std::map<std::string, Kind, std::less<>> offers_;
};

}  // namespace howdah::mcp
