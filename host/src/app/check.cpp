#include "app/check.hpp"

#include "catalog/loader.hpp"

#include <Poco/JSON/Array.h>
#include <Poco/JSON/Object.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace howdah::host {
namespace {

using Severity = Report::Severity;
using Row = std::array<std::string, 4>;

std::string audienceOf(const Routine& routine) {
    const Access& access = routine.access;
    if (routine.plan->policy().basic && access.roles.empty()) return "HTTP Basic";
    if (!access.roles.empty()) return fmt::format("role {}", fmt::join(access.roles, " or "));
    return access.anonymous ? "anyone" : "signed in";
}

std::vector<Row> rowsOf(const Snapshot& snapshot) {
    std::vector<Row> rows;
    for (const auto& listing : snapshot.listings()) {
        rows.push_back({listing.kind, listing.name, audienceOf(*listing.routine), listing.routine->place});
    }
    return rows;
}

/// Names come from the database, and must not steer the terminal.
std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < 0x20 || c == 0x7F; }, '?');
    return text;
}

Poco::JSON::Array findingsAsJson(const Snapshot& snapshot, Severity severity) {
    Poco::JSON::Array list;
    for (const auto& finding : snapshot.report.findings) {
        if (finding.severity != severity) continue;
        Poco::JSON::Object entry(Poco::JSON_PRESERVE_KEY_ORDER);
        entry.set("place", finding.place);
        if (finding.line > 0) entry.set("line", finding.line);
        if (finding.column > 0) entry.set("column", finding.column);
        entry.set("cause", finding.cause);
        entry.set("fix", finding.fix);
        list.add(entry);
    }
    return list;
}

}  // namespace

void printCheck(std::ostream& out, const Snapshot& snapshot) {
    auto rows = rowsOf(snapshot);
    rows.insert(rows.begin(), {"KIND", "NAME", "WHO MAY CALL", "SOURCE"});
    std::array<std::size_t, 3> widths{};
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
    }
    for (const auto& row : rows) {
        out << printable(fmt::format("{:{}}  {:{}}  {:{}}  {}", row[0], widths[0], row[1], widths[1], row[2], widths[2],
                                     row[3]))
            << '\n';
    }
    out << '\n';
    for (const auto& finding : snapshot.report.findings) {
        if (finding.severity == Severity::note) continue;
        out << (finding.severity == Severity::fault ? "fault: " : "warning: ") << printable(describe(finding)) << '\n';
    }
    out << fmt::format("Routines served: {}. Faults: {}.\n", snapshot.catalog.routines.size(), snapshot.faults());
}

void printCheckAsJson(std::ostream& out, const Snapshot& snapshot) {
    Poco::JSON::Array served;
    for (const auto& row : rowsOf(snapshot)) {
        Poco::JSON::Object entry(Poco::JSON_PRESERVE_KEY_ORDER);
        for (std::size_t i = 0; const char* key : {"kind", "name", "access", "place"}) entry.set(key, row[i++]);
        served.add(entry);
    }
    Poco::JSON::Object document(Poco::JSON_PRESERVE_KEY_ORDER);
    document.set("served", served);
    document.set("faults", findingsAsJson(snapshot, Severity::fault));
    document.set("warnings", findingsAsJson(snapshot, Severity::warning));
    document.stringify(out, 2);
    out << '\n';
}

}  // namespace howdah::host
