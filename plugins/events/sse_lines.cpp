#include "sse_lines.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::events {
namespace {

std::string levelIn(std::string_view word, const Annotation& line) {
    auto level = upper(word);
    if (level == "INFO" || level == "NOTICE" || level == "WARNING") return level;
    throw Fault(std::string(word) + " is not a level.", "Use info, notice or warning.", line.line);
}

/// Reads `[path] [on level]`, and gives the path.
std::string readPathAndLevel(const Annotation& line, std::string& level) {
    auto parts = words(line.text == "true" ? "" : std::string_view(line.text));
    if (parts.size() >= 2 && equalsIgnoringCase(parts[parts.size() - 2], "on")) {
        level = levelIn(parts.back(), line);
        parts.resize(parts.size() - 2);
    }
    if (parts.size() > (line.name == "sse_publish" ? 0 : 1)) {
        throw Fault("@" + line.name + " is not well-formed.", "Write it as in: @sse updates on notice.", line.line);
    }
    return parts.empty() ? "" : std::string(trim(parts.front(), "/"));
}

}  // namespace

std::vector<Keyword> keywords() {
    using Form = Keyword::Form;
    return {
        {{"sse", "sse_path", "sse_events_path"}, Form::optionalText, "@sse updates on notice"},
        {{"sse_publish", "sse_events_publish"}, Form::optionalText, "@sse_publish on notice"},
        {{"sse_subscribe", "sse_events_subscribe"}, Form::optionalText, "@sse_subscribe updates"},
        {{"sse_level", "sse_events_level"}, Form::word, "@sse_level notice"},
        {{"sse_scope", "sse_events_scope"}, Form::words, "@sse_scope authorize staff"},
        {{"sse_topic"}, Form::word, "@sse_topic orders"},
    };
}

std::optional<Scope> Scope::parse(std::string_view text) {
    const auto folded = lower(text);
    const auto parts = words(folded);
    if (parts.empty()) return std::nullopt;
    if (parts.front() == "authorize") return Scope{Kind::authorize, {parts.begin() + 1, parts.end()}};
    if (parts.size() > 1) return std::nullopt;
    if (parts.front() == "all") return Scope{Kind::all};
    if (parts.front() == "caller") return Scope{Kind::caller};
    return parts.front() == "matching" ? std::optional(Scope()) : std::nullopt;
}

SseLines::SseLines(const Routine& routine) {
    std::optional<std::string> stated;
    for (const auto& line : routine.annotations) {
        if (line.name == "sse_level") {
            level = levelIn(line.text, line);
        } else if (line.name == "sse_topic") {
            stated = lower(line.text);
        } else if (line.name == "sse_scope") {
            const auto read = Scope::parse(line.text);
            if (!read)
                throw Fault(line.text + " is not a scope.", "Use matching, all, caller, or authorize and any roles.",
                            line.line);
            const bool adds = read->kind == Scope::Kind::authorize && Scope::parse(scope)->kind == read->kind;
            scope = adds ? scope + line.text.substr(words(line.text).front().size()) : line.text;
        } else if ((line.name == "sse" || line.name == "sse_publish" || line.name == "sse_subscribe") &&
                   line.text != "false") {
            const auto path = readPathAndLevel(line, level);
            publishes = publishes || line.name != "sse_subscribe";
            if (line.name != "sse_publish") streamPath = path;
        }
    }
    if (streamPath && streamPath->empty()) streamPath = lower(level);
    // A routine that is both has a topic to itself. Halves that name none share one.
    topic = !stated && publishes && streamPath ? "routine " + routine.place : "topic " + stated.value_or("");
    if (routine.annotation("internal") != nullptr) streamPath.reset();
}

}  // namespace howdah::events
