#pragma once

#include "comments/draft.hpp"

#include <howdah/annotation.hpp>
#include <howdah/text.hpp>

#include <functional>
#include <string_view>
#include <vector>

namespace howdah::host {

/// One use of an annotation.
struct Use {
    Draft& draft;
    Routine& routine;
    const Annotation& line;
    Inspector& database;
    const Defaults& defaults;

    /// For a flag: false if it was written as `flag = false`.
    bool on() const { return line.text != "false"; }
    [[noreturn]] void refuse(const std::string& cause, std::string fix) const {
        throw Fault(cause, std::move(fix), line.line);
    }
    /// The index of the named parameter. Throws Fault if there is none.
    std::size_t parameter(std::string_view name) const;
};

/// An annotation: how to know it, and what it does.
struct Rule {
    Keyword keyword;
    /// May throw Fault. Empty for a plugin's keyword, which is only recorded.
    std::function<void(const Use&)> apply;
    /// Narrows the keyword's form.
    std::function<bool(std::string_view text)> accepts;
    /// Narrows it further for a line without `@`, where the words could be prose.
    std::function<bool(const Routine&, std::string_view text)> acceptsBare;
    /// It can also be written as `keyword = value`.
    bool setting = false;
    /// It keeps callers out, so a line that nearly says it is a fault.
    bool guards = false;
    /// It is applied before the others, which may use the names that it gives.
    bool early = false;
    /// It is NpgsqlRest's, and Howdah does not have it.
    bool unsupported = false;
};

/// The host's own annotations, a group to a file.
std::vector<Rule> routingRules();
std::vector<Rule> parameterRules();
std::vector<Rule> responseRules();
std::vector<Rule> accessRules();
std::vector<Rule> identityRules();
std::vector<Rule> npgsqlrestWords();

/// `Name: value`.
void addResponseHeader(const Use& use, std::string_view name);
/// `parameter = query`.
void resolveParameter(const Use& use, std::size_t parameter);

/// Values, each with its spellings, which are separated by spaces.
template <typename Value>
using Choices = std::vector<std::pair<std::string_view, Value>>;

/// A rule whose one word picks a value.
template <typename Value, typename Set>
Rule choiceRule(std::vector<std::string> names, std::string example, Choices<Value> choices, Set set) {
    const auto pick = [choices](std::string_view word) -> std::optional<Value> {
        for (const auto& choice : choices) {
            if (isOneOf(word, choice.first)) return choice.second;
        }
        return std::nullopt;
    };
    return {.keyword = {std::move(names), Keyword::Form::word, std::move(example)},
            .apply = [pick, set](const Use& use) { set(use, *pick(use.line.text)); },
            .accepts = [pick](std::string_view word) { return pick(word).has_value(); }};
}

}  // namespace howdah::host
