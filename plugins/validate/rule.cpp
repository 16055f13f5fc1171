#include "rule.hpp"

#include <algorithm>

namespace howdah::validate {
namespace {

Rule read(Settings& settings, const std::string& name) {
    const auto key = "validate." + name;
    Rule rule{
        .message = settings.text(key + ".message", "breaks the rule " + name),
        .allowsNull = settings.flag(key + ".allow_null", false),
        .shortest = settings.count(key + ".min_length", 0, 0, SIZE_MAX),
        .longest = settings.count(key + ".max_length", SIZE_MAX, 0, SIZE_MAX),
        .status = static_cast<int>(settings.count(key + ".status", 400, 400, 499)),
    };
    if (const auto pattern = settings.find(key + ".pattern")) {
        rule.pattern = std::make_shared<RE2>(*pattern, RE2::Quiet);
        if (!rule.pattern->ok())
            settings.refuse(key + ".pattern", "must be a regular expression of RE2's: " + rule.pattern->error());
    }
    return rule;
}

}  // namespace

bool Rule::accepts(const Literal& value) const {
    if (!value) return allowsNull;
    const std::size_t length = std::ranges::count_if(*value, [](char c) { return (c & 0xC0) != 0x80; });
    return length >= shortest && length <= longest && (!pattern || RE2::FullMatch(*value, *pattern));
}

std::map<std::string, Rule> readRules(Settings& settings) {
    std::map<std::string, Rule> rules{
        {"not_null", {.message = "must not be null"}},
        {"not_empty", {.message = "must not be empty", .allowsNull = true, .shortest = 1}},
        {"required", {.message = "must be neither null nor empty", .shortest = 1}},
        {"email",
         {.message = "must be an email address", .pattern = std::make_shared<RE2>(R"([^@\s]+@[^@\s]+\.[^@\s]+)")}},
    };
    for (const auto& name : settings.groups("validate")) rules[name] = read(settings, name);
    return rules;
}

}  // namespace howdah::validate
