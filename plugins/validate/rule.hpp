#pragma once

#include <howdah/routine.hpp>
#include <howdah/settings.hpp>

#include <re2/re2.h>

#include <map>
#include <memory>

namespace howdah::validate {

struct Rule {
    /// Takes time that is linear in the value.
    bool accepts(const Literal& value) const;

    /// It follows the parameter's name.
    std::string message;
    bool allowsNull = false;
    /// In characters.
    std::size_t shortest = 0;
    std::size_t longest = SIZE_MAX;
    /// The whole value must match.
    std::shared_ptr<const RE2> pattern;
    int status = 400;
};

/// The stock ones and those of `[validate]`, by name. Throws StartupError.
std::map<std::string, Rule> readRules(Settings& settings);

}  // namespace howdah::validate
