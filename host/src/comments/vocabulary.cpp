#include "comments/vocabulary.hpp"

#include <howdah/settings.hpp>

#include <algorithm>

namespace howdah::host {

Vocabulary::Vocabulary(const std::vector<std::string>& ignored) {
    for (const auto& word : ignored) ignored_.push_back(lower(trim(word, "@")));
    for (const auto group :
         {npgsqlrestWords, routingRules, parameterRules, responseRules, accessRules, identityRules}) {
        for (auto& rule : group()) claim(std::move(rule));
    }
}

void Vocabulary::claim(Rule rule) {
    // A plugin that claims one of NpgsqlRest's words gets its spellings too.
    if (const Rule* known = find(rule.keyword.names.front()); known != nullptr && known->unsupported) {
        rule.acceptsBare = known->acceptsBare;
        rule.setting = true;
    }
    const Rule& kept = rules_.emplace_back(std::move(rule));
    for (const auto& name : kept.keyword.names) {
        const Rule*& owner = byName_[name];
        if (owner != nullptr && !owner->unsupported) throw StartupError("the annotation @" + name + " is taken.");
        owner = &kept;
    }
}

const Rule* Vocabulary::find(std::string_view word) const {
    const auto rule = byName_.find(word);
    return rule == byName_.end() ? nullptr : rule->second;
}

bool Vocabulary::ignores(std::string_view word) const {
    const Rule* rule = find(word);
    if (rule != nullptr && !rule->unsupported) return false;
    // The mcp family does nothing without its plugin. With it, a misspelt member is as much a fault as any other.
    if ((word == "mcp" || word.starts_with("mcp_")) && find("mcp") == nullptr) return true;
    return std::ranges::count(ignored_, word) > 0 ||
           (rule != nullptr && std::ranges::count(ignored_, rule->keyword.names.front()) > 0);
}

const Rule* Vocabulary::nearGuard(std::string_view word) const {
    constexpr std::size_t shortest = 7;
    constexpr std::size_t longest = 30;
    if (word.size() < shortest || word.size() > longest) return nullptr;
    for (const auto& rule : rules_) {
        const auto& name = rule.keyword.names.front();
        if (rule.guards && word[0] == name[0] && editDistance(word, name) == 1) return &rule;
    }
    return nullptr;
}

std::string Vocabulary::nearestName(std::string_view word) const {
    std::vector<std::string> names;
    for (const auto& rule : rules_) {
        if (!rule.unsupported) names.insert(names.end(), rule.keyword.names.begin(), rule.keyword.names.end());
    }
    return nearest(word, names);
}

}  // namespace howdah::host
