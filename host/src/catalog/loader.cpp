#include "catalog/loader.hpp"

#include "catalog/finishing.hpp"
#include "catalog/inspector.hpp"
#include "comments/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace howdah::host {
namespace {

void readErrorPolicies(Settings& settings, Defaults& defaults) {
    for (const auto& name : settings.keys("error_policies")) {
        const auto key = "error_policies." + name;
        const auto value = settings.text(key);
        const auto [policy, sqlState] = cut(name, '.');
        const auto [status, title] = cut(value, ' ');
        const auto number = parseCount(status).value_or(0);
        if (sqlState.size() != 5 || number < 400 || number > 599) {
            settings.refuse(key, "must be written as in: strict.23505 = 422 That name is taken");
        }
        defaults.errorPolicies[std::string(policy)][upper(sqlState)] = {static_cast<int>(number),
                                                                        std::string(trim(title))};
    }
}

std::vector<Draft> collectDrafts(BlockingConnection& database, const CatalogSettings& settings,
                                 const Extensions& extensions, Snapshot& snapshot) {
    auto drafts = discoverRoutines(database, snapshot.types, settings.filter, snapshot.trustedOwners);
    for (const auto& source : extensions.sources) {
        for (auto& candidate : source->list(snapshot.report)) drafts.push_back({std::move(candidate)});
    }
    return drafts;
}

/// Throws Fault.
void admit(Draft& draft, const Extensions& extensions, Snapshot& snapshot) {
    Routine& routine = snapshot.routines.emplace_back(std::move(draft.routine));
    Plan::Interceptors interceptors;
    for (const auto& source : extensions.interceptorSources) {
        if (auto interceptor = source->interceptorFor(routine)) interceptors.push_back(std::move(interceptor));
    }
    routine.plan = &snapshot.plans.emplace_back(routine, std::move(draft.signature), std::move(draft.policy),
                                                std::move(interceptors));
    snapshot.catalog.routines.push_back(&routine);
}

/// A fault in one view takes the routine out of all, so they are made again until none has a fault.
void makeViews(const Extensions& extensions, Snapshot& snapshot) {
    while (true) {
        Report report;
        snapshot.views.clear();
        for (const auto& added : extensions.surfaces)
            snapshot.views.push_back(added.surface->view(snapshot.catalog, report));

        std::unordered_set<std::string> faulty;
        for (const auto& finding : report.findings) {
            if (finding.severity == Report::Severity::fault) faulty.insert(finding.place);
        }
        const bool again =
            std::erase_if(snapshot.catalog.routines, [&](auto* each) { return faulty.contains(each->place); }) > 0;
        for (auto& finding : report.findings) {
            if (!again || finding.severity == Report::Severity::fault)
                snapshot.report.findings.push_back(std::move(finding));
        }
        if (!again) break;
    }
    for (std::size_t i = 0; i < snapshot.views.size(); ++i) {
        const auto& added = extensions.surfaces[i];
        const Mount mount{snapshot.views[i].get(), added.plugin, added.door};
        const auto paths = added.surface->paths();
        if (paths.empty() && !mount.view->servesNothing()) snapshot.openViews.push_back(mount);
        for (const auto& path : paths) snapshot.viewsByPath.emplace(path, mount);
    }
}

}  // namespace

CatalogSettings::CatalogSettings(Settings& settings, const Databases& databases)
    : filter{settings.list("database.schemas"), settings.list("database.exclude_schemas"),
             settings.list("database.trusted_owners")},
      defaults{.anonymous = settings.choice("auth.default", {"authenticated", "anonymous"}) == "anonymous",
               .timeout = settings.duration("database.timeout", std::chrono::seconds(30)),
               .canSignTokens = settings.find("auth.jwt_secret").has_value(),
               .connections = databases.named()},
      bigNumbersAsStrings(settings.flag("json.big_numbers_as_strings", false)) {
    readErrorPolicies(settings, defaults);
}

std::shared_ptr<const Snapshot> loadSnapshot(BlockingConnection& database, OtherDatabases& others,
                                             const CatalogSettings& settings, const Extensions& extensions,
                                             const Snapshot* earlier) {
    auto snapshot = std::make_shared<Snapshot>(settings.bigNumbersAsStrings);
    snapshot->databaseName = database.databaseName();
    snapshot->role = database.user();
    snapshot->superuser = database.isSuperuser();
    snapshot->catalog.databaseComment = readDatabaseComment(database);
    snapshot->trustedOwners = readTrustedOwners(database, settings.filter);
    snapshot->timeout = settings.defaults.timeout;
    std::map<std::size_t, DatabaseInspector> inspectors;
    const auto inspectorOf = [&](std::size_t index) -> DatabaseInspector& {
        if (const auto known = inspectors.find(index); known != inspectors.end()) return known->second;
        const auto connection = [&, index]() -> BlockingConnection& {
            return index == 0 ? database : others.connection(index);
        };
        auto& types = index == 0 ? snapshot->types : snapshot->otherTypes.emplace_back(settings.bigNumbersAsStrings);
        const auto* described = earlier != nullptr ? &earlier->descriptions : nullptr;
        return inspectors.try_emplace(index, connection, index, types, snapshot->descriptions, described).first->second;
    };

    for (auto& draft : collectDrafts(database, settings, extensions, *snapshot)) {
        const auto place = draft.routine.place;
        try {
            if (!readComment(draft, extensions.vocabulary, settings.defaults, inspectorOf, snapshot->report)) continue;
            finish(draft, inspectorOf(draft.policy.database), settings.defaults);
            admit(draft, extensions, *snapshot);
        } catch (const Fault& fault) {
            snapshot->report.fault(place, fault);
        }
    }
    std::ranges::sort(snapshot->catalog.routines, {}, &Routine::place);
    snapshot->catalog.anonymousByDefault = settings.defaults.anonymous;
    snapshot->catalog.reservedPaths = extensions.reservedPaths;
    for (const auto& source : extensions.toolSources) snapshot->catalog.toolSources.push_back(source.get());
    makeViews(extensions, *snapshot);
    std::ranges::stable_sort(snapshot->report.findings, {},
                             [](const Report::Finding& each) { return std::tie(each.place, each.line); });
    return snapshot;
}

std::string describe(const Report::Finding& finding) {
    std::string text = finding.place;
    if (finding.line > 0) text += fmt::format(":{}", finding.line);
    if (finding.column > 0) text += fmt::format(":{}", finding.column);
    text += ": " + finding.cause;
    return finding.fix.empty() ? text : text + " Fix: " + finding.fix;
}

}  // namespace howdah::host
