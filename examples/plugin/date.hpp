#pragma once

#include <howdah/text.hpp>

#include <chrono>

namespace sunset {

/// Reads `2030-06-30`, as the start of that day in UTC.
inline std::optional<std::chrono::sys_days> parseDate(std::string_view text) {
    if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
    const auto year = howdah::parseCount(text.substr(0, 4));
    const auto month = howdah::parseCount(text.substr(5, 2));
    const auto day = howdah::parseCount(text.substr(8, 2));
    if (!year || !month || !day) return std::nullopt;
    const auto date = std::chrono::year(static_cast<int>(*year)) / static_cast<int>(*month) / static_cast<int>(*day);
    return date.ok() ? std::optional<std::chrono::sys_days>(date) : std::nullopt;
}

}  // namespace sunset
