#pragma once

#include "catalog/inspector.hpp"
#include "plan/plan.hpp"

#include <howdah/surface.hpp>
#include <howdah/text.hpp>

#include <algorithm>
#include <deque>
#include <memory>
#include <set>

namespace howdah::host {

/// A view, and where it is served.
struct Mount {
    const View* view;
    std::string_view plugin;
    /// The listener's number. The main one's is zero.
    std::size_t door;
};

/// One catalog, with all that it points to and all that is made from it. It never changes once it is published.
struct Snapshot {
    explicit Snapshot(bool bigNumbersAsStrings) : types(bigNumbersAsStrings) {}

    std::vector<Listing> listings() const {
        std::vector<Listing> all;
        for (const auto& view : views) std::ranges::move(view->listings(), std::back_inserter(all));
        return all;
    }

    std::size_t faults() const {
        return std::ranges::count(report.findings, Report::Severity::fault, &Report::Finding::severity);
    }

    std::string databaseName;
    /// The configured role.
    std::string role;
    bool superuser = false;
    std::set<Oid> trustedOwners;
    /// For a statement that states none.
    std::chrono::microseconds timeout{};
    TypeStore types;
    /// Those of the other databases.
    std::deque<TypeStore> otherTypes;
    Descriptions descriptions;
    std::deque<Routine> routines;
    std::deque<Plan> plans;
    Catalog catalog;
    Report report;

    std::vector<std::unique_ptr<View>> views;
    TextMap<Mount> viewsByPath;
    /// The views that are asked about any other path.
    std::vector<Mount> openViews;
};

}  // namespace howdah::host
