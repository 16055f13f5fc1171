#include "comments/line.hpp"

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

#include <algorithm>

namespace howdah::host {
namespace {

using Form = Keyword::Form;
using Kind = Line::Kind;

/// A line cut after its first word.
struct Parts {
    /// It starts with `@`.
    bool marked = false;
    std::string_view word;
    std::string keyword;
    /// `:`, `=`, or a space for neither.
    char sign = ' ';
    /// What follows the word, and what follows the sign.
    std::string_view rest;
    std::string_view value;
};

Parts takeApart(std::string_view text) {
    Parts parts{.marked = text.starts_with('@')};
    if (parts.marked) text.remove_prefix(1);
    parts.word = text.substr(0, text.find_first_of(" \t,:="));
    parts.keyword = lower(parts.word);
    const auto after = text.substr(parts.word.size());
    parts.rest = trim(after);
    // A colon counts only next to its word, since `@param :id` names a placeholder.
    if (after.starts_with(':') || parts.rest.starts_with('=')) parts.sign = parts.rest.front();
    parts.value = parts.sign == ' ' ? parts.rest : trim(parts.rest.substr(1));
    return parts;
}

bool hasForm(const Rule& rule, std::string_view text) {
    const auto count = words(text).size();
    const Form form = rule.keyword.form;
    const bool fits = form == Form::optionalText || (form == Form::flag && text.empty()) ||
                      (form == Form::word && count == 1) || (form == Form::words && count > 0) ||
                      (form == Form::text && !text.empty());
    return fits && (!rule.accepts || rule.accepts(text));
}

bool countsBare(const Rule& rule, const Routine& routine, std::string_view text) {
    if (rule.keyword.needsAt || !hasForm(rule, text)) return false;
    if (rule.acceptsBare) return rule.acceptsBare(routine, text);
    return rule.accepts || !text.ends_with('.');
}

Line faulty(const Rule* rule, const std::string& cause, std::string fix) {
    return {.kind = Kind::faulty, .rule = rule, .fault = Fault(cause, std::move(fix))};
}

Line nearMiss(const Rule& rule, std::string_view text) {
    return faulty(&rule, fmt::format("\"{}\" looks like @{}, but is not.", excerpt(text), rule.keyword.names.front()),
                  fmt::format("Write it as in: {}. If it is prose, reword it.", rule.keyword.example));
}

Line recognised(const Rule& rule, const Parts& parts, std::string text, const Vocabulary& vocabulary) {
    if (vocabulary.ignores(parts.keyword)) return {Kind::ignored};
    if (!rule.unsupported) return {.kind = Kind::annotation, .rule = &rule, .text = std::move(text)};
    return faulty(
        &rule,
        fmt::format("@{} is an annotation of NpgsqlRest's that Howdah does not have yet, or whose plugin is off.",
                    parts.keyword),
        fmt::format(
            "Switch its plugin on, remove it, or add {} to [annotations] ignore if the routine is safe without it.",
            parts.keyword));
}

std::optional<Line> asKeywordLine(const Rule& rule, const Parts& parts, std::string_view text,
                                  const Vocabulary& vocabulary, const Routine& routine) {
    if (parts.sign == '=' && rule.setting) {
        const bool isFlag = rule.keyword.form == Form::flag;
        if (rule.unsupported || (isFlag ? isOneOf(parts.value, "true false") : hasForm(rule, parts.value))) {
            return recognised(rule, parts, isFlag ? lower(parts.value) : std::string(parts.value), vocabulary);
        }
    }
    if (parts.sign != ' ') {
        if (parts.marked && rule.unsupported) return recognised(rule, parts, {}, vocabulary);
        const bool switched = rule.keyword.form == Form::flag && isOneOf(parts.value, "true false yes no on off");
        const bool wellFormed = !parts.value.empty() && !rule.unsupported && countsBare(rule, routine, parts.value);
        if (parts.marked || wellFormed || (rule.guards && switched)) return nearMiss(rule, text);
        return std::nullopt;
    }
    if (parts.marked ? rule.unsupported || hasForm(rule, parts.rest) : countsBare(rule, routine, parts.rest)) {
        return recognised(rule, parts, std::string(parts.rest), vocabulary);
    }
    if (!parts.marked) return std::nullopt;
    return faulty(&rule, fmt::format("\"{}\" is not well-formed.", excerpt(text)),
                  fmt::format("Write it as in: {}.", rule.keyword.example));
}

bool isHeader(const Parts& parts) {
    // The standard response fields that have no hyphen.
    constexpr std::string_view standard =
        "age allow content_type etag expires link location pragma refresh server vary";
    return parts.sign == ':' && isWord(parts.word, "_-") && !parts.value.empty() && !parts.value.starts_with("//") &&
           (parts.marked || parts.word.find('-') != std::string_view::npos || isOneOf(parts.word, standard));
}

/// Takes off white space, and the ` * ` of a decorated block comment.
std::string_view undecorated(std::string_view text) {
    text = trim(withoutByteOrderMark(text));
    const auto stars = text.substr(0, text.find_first_not_of('*'));
    const auto rest = text.substr(stars.size());
    return rest.empty() || rest.find_first_of(" \t@") == 0 ? trim(rest) : text;
}

/// The guard that a line of prose would be, but for a bullet, a stray space or a semicolon.
const Rule* hiddenGuard(std::string_view text, const Vocabulary& vocabulary, const Routine& routine) {
    const auto start = std::min(text.find_first_not_of(" \t-#/>+@"), text.size());
    const Parts parts = takeApart(trim(text.substr(start), ";"));
    const Rule* rule =
        vocabulary.find(parts.keyword == "authorization" && parts.sign == ':' ? "authorize" : parts.keyword);
    if (rule == nullptr || !rule->guards) return nullptr;
    const bool marked = text.substr(0, start).find('@') != std::string_view::npos;
    return marked || (start == 0 && !parts.value.empty() && countsBare(*rule, routine, parts.value)) ? rule : nullptr;
}

Line classifyPlain(std::string_view text, const Vocabulary& vocabulary, const Routine& routine) {
    const Parts parts = takeApart(text);

    if (parts.sign == '=' && std::ranges::count(routine.parameters, parts.word, &Parameter::sqlName) > 0) {
        return {.kind = Kind::resolvedParameter, .name = std::string(parts.word), .text = std::string(parts.value)};
    }
    if (const Rule* rule = vocabulary.find(parts.keyword)) {
        if (auto line = asKeywordLine(*rule, parts, text, vocabulary, routine)) return *std::move(line);
    } else if (parts.marked && vocabulary.ignores(parts.keyword)) {
        return {Kind::ignored};
    } else if (const Rule* guard = vocabulary.nearGuard(parts.keyword)) {
        const bool thirdPerson = parts.keyword.ends_with('s');
        if (parts.marked || (!thirdPerson && countsBare(*guard, routine, parts.value))) return nearMiss(*guard, text);
    }

    if (isHeader(parts)) {
        return {.kind = Kind::header, .name = std::string(parts.word), .text = std::string(parts.value)};
    }
    if (const Rule* guard = hiddenGuard(text, vocabulary, routine)) return nearMiss(*guard, text);
    if (!parts.marked || parts.word.empty()) return {.kind = Kind::prose, .text = std::string(text)};
    return faulty(
        nullptr, fmt::format("Nothing claims the annotation @{}.", excerpt(parts.word)),
        fmt::format("Correct it (the nearest is @{}), switch on its plugin, or add it to [annotations] ignore.",
                    vocabulary.nearestName(parts.keyword)));
}

}  // namespace

Line classify(std::string_view text, const Vocabulary& vocabulary, const Routine& routine) {
    // Text pasted from a web page has no-break spaces.
    const auto spaced = boost::algorithm::replace_all_copy(std::string(text), "\u00a0", " ");
    const auto plain = undecorated(spaced);
    Line line = plain.empty() ? Line{Kind::ignored} : classifyPlain(plain, vocabulary, routine);
    line.marked = plain.starts_with('@');
    return line;
}

}  // namespace howdah::host
