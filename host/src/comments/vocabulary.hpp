#pragma once

#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <deque>
#include <string>
#include <vector>

namespace howdah::host {

/// Every word that means something in a comment. It changes only at start-up.
class Vocabulary {
public:
    static constexpr std::string_view usuallyIgnored =
        "author, deprecated, example, note, return, returns, see, since, todo, version, "
        "openapi, cached, cache_expires, cache_profile, tsclient, dartclient";

    /// `ignored` words are no-ops unless something claims them.
    explicit Vocabulary(const std::vector<std::string>& ignored);

    /// Throws StartupError if one of its names is taken.
    void claim(Rule rule);
    /// Words are in lower case. Null if the word is unknown.
    const Rule* find(std::string_view word) const;
    bool ignores(std::string_view word) const;
    /// The guard that the word is a misspelling of, or null.
    const Rule* nearGuard(std::string_view word) const;
    std::string nearestName(std::string_view word) const;

private:
    std::deque<Rule> rules_;
    TextMap<const Rule*> byName_;
    std::vector<std::string> ignored_;
};

}  // namespace howdah::host
