#include "comments/reader.hpp"

#include "comments/line.hpp"

#include <algorithm>

namespace howdah::host {
namespace {

using Kind = Line::Kind;
using Reach = CommentLine::Reach;

struct PlacedLine : Line {
    const CommentLine* place;
};

bool isNamed(const Line& line, std::string_view name) {
    return line.rule != nullptr && line.rule->keyword.names.front() == name;
}

/// A faulty line counts too, so that its author hears of it.
bool exposes(const Line& line) {
    return line.rule != nullptr && (line.rule->keyword.exposes || isNamed(line, "http"));
}

/// Below a file's header, remarks are only remarks. One that was meant to count must not be lost silently.
void confine(Line& line, const CommentLine& place) {
    if (place.reach == Reach::anything || line.kind == Kind::ignored) return;
    const bool perStatement = line.rule != nullptr && line.rule->keyword.perStatement;
    const bool inReach = line.kind != Kind::prose && (perStatement || place.reach == Reach::annotation);
    if ((inReach && (line.marked || !place.needsAt)) || (line.marked && line.kind == Kind::faulty)) return;
    if (line.rule == nullptr || !(line.marked || line.rule->guards)) {
        line = {Kind::ignored};
        return;
    }
    line.kind = Kind::faulty;
    line.fault = Fault("@" + line.rule->keyword.names.front() + " is below the file's header, where it does not count.",
                       "Move it above the first statement. If it is a remark, reword it.");
}

std::vector<PlacedLine> linesInScope(const Draft& draft, const Vocabulary& vocabulary) {
    std::vector<PlacedLine> lines;
    bool inScope = true;
    for (const auto& place : draft.comment) {
        Line line = classify(place.text, vocabulary, draft.routine);
        confine(line, place);
        if (line.kind == Kind::annotation && isNamed(line, "for")) {
            const auto has = [&](auto tag) { return std::ranges::count(draft.tags, lower(tag)) > 0; };
            inScope = draft.tags.empty() || std::ranges::any_of(words(line.text), has);
        } else if (inScope || line.kind == Kind::faulty || (line.rule != nullptr && line.rule->keyword.exposes)) {
            lines.push_back({std::move(line), &place});
        }
    }
    return lines;
}

void apply(const PlacedLine& line, Draft& draft, const Defaults& defaults, Inspector& database) {
    Routine& routine = draft.routine;
    const Annotation annotation{line.rule != nullptr ? line.rule->keyword.names.front() : line.name, line.text,
                                line.place->number, line.place->statement};
    const Use use{draft, routine, annotation, database, defaults};
    switch (line.kind) {
    case Kind::faulty:
        use.refuse(line.fault->what(), line.fault->fix);
    case Kind::prose:
        routine.prose += (routine.prose.empty() ? "" : "\n") + line.text;
        break;
    case Kind::header:
        addResponseHeader(use, line.name);
        break;
    case Kind::resolvedParameter:
        resolveParameter(use, use.parameter(line.name));
        break;
    case Kind::annotation:
        if (line.rule->keyword.check) line.rule->keyword.check(annotation);
        if (line.rule->apply) line.rule->apply(use);
        routine.annotations.push_back(annotation);
        break;
    case Kind::ignored:
        break;
    }
}

}  // namespace

bool readComment(Draft& draft, const Vocabulary& vocabulary, const Defaults& defaults, const Inspectors& inspectors,
                 Report& report) {
    auto lines = linesInScope(draft, vocabulary);
    if (std::ranges::none_of(lines, exposes)) return false;
    if (draft.unservable) {
        report.fault(draft.routine.place, *draft.unservable);
        return false;
    }

    draft.routine.access.anonymous = defaults.anonymous;
    draft.routine.timeout = defaults.timeout;
    std::stable_partition(lines.begin(), lines.end(),
                          [](const Line& line) { return line.rule != nullptr && line.rule->early; });
    // Whatever the other lines ask of a database, they ask of this one.
    std::stable_partition(lines.begin(), lines.end(), [](const Line& line) { return isNamed(line, "connection"); });
    std::vector<Fault> faults;
    const auto opening =
        std::ranges::find_if(lines, [](const Line& line) { return !line.marked && isNamed(line, "allow_anonymous"); });
    if (opening != lines.end() &&
        std::ranges::any_of(lines, [](const Line& line) { return isNamed(line, "authorize"); })) {
        faults.emplace_back("This word would undo @authorize.", "Write it with its @, or reword it.",
                            opening->place->number);
    }
    for (const auto& line : lines) {
        try {
            apply(line, draft, defaults, inspectors(draft.policy.database));
        } catch (const Fault& fault) {
            faults.push_back(fault);
        }
    }
    if (draft.disabled) return false;
    std::ranges::stable_sort(draft.routine.annotations, {}, &Annotation::line);
    for (const auto& fault : faults) report.fault(draft.routine.place, fault);
    return faults.empty();
}

}  // namespace howdah::host
