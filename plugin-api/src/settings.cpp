#include <howdah/settings.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <array>

namespace howdah {
namespace {

struct SizeUnit {
    std::string_view name;
    std::string_view alias;
    std::size_t bytes;
};

constexpr std::array<SizeUnit, 4> sizeUnits{{
    {"GiB", "GB", 1U << 30U},
    {"MiB", "MB", 1U << 20U},
    {"KiB", "kB", 1U << 10U},
    {"bytes", "", 1},
}};

}  // namespace

void Settings::refuse(std::string_view key, std::string_view problem) const {
    const auto place = origin(key);
    const auto [section, name] = cut(key, '.');
    throw StartupError(fmt::format("{}{}[{}] {} {}.", place, place.empty() ? "" : ": ", section, name, problem));
}

std::string Settings::text(std::string_view key, std::string_view fallback) {
    return find(key).value_or(std::string(fallback));
}

std::vector<std::string> Settings::list(std::string_view key, std::string_view fallback) {
    const auto value = text(key, fallback);
    std::vector<std::string> items;
    for (const auto item : split(value, ",")) {
        if (!trim(item).empty()) items.emplace_back(trim(item));
    }
    return items;
}

std::string_view Settings::choice(std::string_view key, std::initializer_list<std::string_view> options) {
    const auto value = text(key, *options.begin());
    for (const auto option : options) {
        if (equalsIgnoringCase(option, value)) return option;
    }
    refuse(key, fmt::format("must be {}, not \"{}\"", fmt::join(options, " or "), value));
}

std::set<std::string> Settings::groups(std::string_view section) {
    std::set<std::string> names;
    for (const auto& key : keys(section)) {
        if (key.find('.') != std::string::npos) names.emplace(cut(key, '.').first);
    }
    return names;
}

bool Settings::flag(std::string_view key, bool fallback) {
    const auto value = lower(text(key, fallback ? "on" : "off"));
    if (value == "on" || value == "true" || value == "yes" || value == "1") return true;
    if (value == "off" || value == "false" || value == "no" || value == "0") return false;
    refuse(key, fmt::format("must be on or off, not \"{}\"", value));
}

std::size_t Settings::count(std::string_view key, std::size_t fallback, std::size_t least, std::size_t most) {
    const auto value = find(key);
    if (!value) return fallback;
    const auto number = parseCount(*value);
    if (number && *number >= least && *number <= most) return *number;
    refuse(key, fmt::format("must be a whole number from {} to {}, not \"{}\"", least, most, *value));
}

std::size_t Settings::size(std::string_view key, std::size_t fallback) {
    const auto value = find(key);
    if (!value) return fallback;
    const std::string_view text = *value;
    const auto digits = text.substr(0, text.find_first_not_of("0123456789"));
    const auto amount = parseCount(digits).value_or(0);
    const auto written = trim(text.substr(digits.size()));
    for (const auto& unit : sizeUnits) {
        const bool named = equalsIgnoringCase(written, unit.name) || equalsIgnoringCase(written, unit.alias);
        if (named && amount > 0 && amount <= sizeUnits.front().bytes / unit.bytes) return amount * unit.bytes;
    }
    refuse(key, fmt::format("must be a size such as 64KiB or 10MiB, up to 1GiB, not \"{}\"", text));
}

std::chrono::microseconds Settings::duration(std::string_view key, std::chrono::microseconds fallback) {
    const auto value = find(key);
    if (!value) return fallback;
    const auto length = parseDuration(*value);
    if (length && length->count() > 0) return *length;
    refuse(key, fmt::format("must be a duration such as 500ms, 30s or 5m, not \"{}\"", *value));
}

std::string formatSize(std::size_t bytes) {
    const auto* unit = sizeUnits.begin();
    while (bytes % unit->bytes != 0) ++unit;
    return fmt::format("{} {}", bytes / unit->bytes, unit->name);
}

}  // namespace howdah
