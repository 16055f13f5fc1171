#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::host {
namespace {

using Form = Keyword::Form;

/// Whether the words after a bare `authorize` are roles, rather than the rest of a sentence.
bool areRoles(const Routine& /*routine*/, std::string_view text) {
    constexpr std::string_view grammarWords =
        "a an the this that these its their is are was be to for of in on by with from and or not if when before after "
        "only must may can";
    const auto roles = words(text);
    if (!text.empty() && std::string_view(".!?:;").find(text.back()) != std::string_view::npos) return false;
    return roles.size() < 2 || std::ranges::none_of(roles, [&](auto role) { return isOneOf(role, grammarWords); });
}

/// The words of a remark at the end of the line would be roles.
bool hasNoRemark(std::string_view text) {
    return std::ranges::none_of(
        words(text), [](auto word) { return std::string_view("-#/(").find(word.front()) != std::string_view::npos; });
}

void applyAuthorize(const Use& use) {
    use.routine.access = {};
    for (const auto role : words(use.line.text)) use.routine.access.roles.push_back(lower(role));
}

}  // namespace

std::vector<Rule> accessRules() {
    return {
        {.keyword = {{"authorize", "authorized", "requires_authorization"},
                     Form::optionalText,
                     "@authorize admin, staff"},
         .apply = applyAuthorize,
         .accepts = hasNoRemark,
         .acceptsBare = areRoles,
         .guards = true},
        {.keyword = {{"allow_anonymous", "anonymous", "allow_anon", "anon"}, Form::flag, "@allow_anonymous"},
         .apply = [](const Use& use) { use.routine.access.anonymous = use.routine.access.roles.empty(); }},
    };
}

}  // namespace howdah::host
