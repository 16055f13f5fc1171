#include "strategy.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::retry {
namespace {

struct Stock {
    std::string_view delays;
    std::string_view codes;
};

constexpr Stock quick{"2ms, 10ms, 40ms, 150ms", "40001, 40P01"};
/// Locks, lost connections, and a server that is full or restarting, besides.
constexpr Stock patient{"0, 1s, 2s, 5s, 10s", "40001, 40P01, 55P03, 55006, 08, 53300, 57P"};

Strategy read(Settings& settings, const std::string& name, Stock stock) {
    const auto key = "retry." + name;
    Strategy strategy;
    for (const auto& text : settings.list(key + ".delays", stock.delays)) {
        const auto delay = parseDuration(text);
        if (!delay) settings.refuse(key + ".delays", "must list durations, such as 0, 100ms, 1s");
        strategy.delays.push_back(*delay);
    }
    for (const auto& code : settings.list(key + ".codes", stock.codes)) {
        if (!isWord(code, "") || code.size() < 2 || code.size() > 5)
            settings.refuse(key + ".codes", "must list SQLSTATEs or their classes, such as 40001, 08");
        strategy.codes.push_back(upper(code));
    }
    return strategy;
}

}  // namespace

bool Strategy::covers(const Error& error) const {
    // Where there was no connection, there is no SQLSTATE.
    const std::string_view state =
        error.sqlState.empty() && error.status == 503 ? "08006" : std::string_view(error.sqlState);
    return std::ranges::any_of(codes, [&](const std::string& code) { return state.starts_with(code); });
}

std::map<std::string, Strategy> readStrategies(Settings& settings) {
    std::map<std::string, Strategy> strategies{{"none", {}}, {"quick", read(settings, "quick", quick)}};
    auto names = settings.groups("retry");
    names.insert("default");
    for (const auto& name : names) {
        if (!strategies.contains(name)) strategies[name] = read(settings, name, patient);
    }
    return strategies;
}

}  // namespace howdah::retry
