#include "call_statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace howdah::metrics {
namespace {

std::string escaped(std::string_view value) {
    std::string text;
    for (const char c : excerpt(value, SIZE_MAX)) {
        if (c == '\\' || c == '"' || c == '\n') text += '\\';
        text += c == '\n' ? 'n' : c;
    }
    return text;
}

template <typename Value>
Value& entryOf(TextMap<Value>& map, std::string_view key) {
    const auto known = map.find(key);
    return known != map.end() ? known->second : map[std::string(key)];
}

}  // namespace

void writeHeading(std::string& out, std::string_view name, std::string_view type, std::string_view help) {
    out += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
}

void CallStatistics::ended(const CallRecord& call) noexcept {
    const double seconds = std::chrono::duration<double>(call.took).count();
    const auto bucket = std::ranges::lower_bound(bounds, seconds) - bounds.begin();
    const std::lock_guard lock(mutex_);
    auto& routines = entryOf(bySurface_, call.surface);
    const auto before = routines.size();
    Series& series = entryOf(routines, count_ < mostSeries_ || routines.contains(call.name) ? call.name : "(other)");
    count_ += routines.size() - before;
    ++series.buckets[bucket];
    series.seconds += seconds;
    if (call.status != 200) ++series.errors[call.status];
}

void CallStatistics::write(std::string& out) const {
    std::unique_lock lock(mutex_);
    const auto copy = bySurface_;
    lock.unlock();

    std::string calls;
    std::string errors;
    std::string times;
    for (const auto& surface : copy) {
        for (const auto& [routine, series] : surface.second) {
            const auto labels = fmt::format(R"(routine="{}",surface="{}")", escaped(routine), escaped(surface.first));
            std::uint64_t sum = 0;
            for (std::size_t i = 0; i < series.buckets.size(); ++i) {
                const auto bound = i < bounds.size() ? fmt::to_string(bounds[i]) : "+Inf";
                times += fmt::format("howdah_call_duration_seconds_bucket{{{},le=\"{}\"}} {}\n", labels, bound,
                                     sum += series.buckets[i]);
            }
            times += fmt::format("{0}_sum{{{1}}} {2}\n{0}_count{{{1}}} {3}\n", "howdah_call_duration_seconds", labels,
                                 series.seconds, sum);
            calls += fmt::format("howdah_calls_total{{{}}} {}\n", labels, sum);
            for (const auto& [status, count] : series.errors)
                errors += fmt::format("howdah_call_errors_total{{{},status=\"{}\"}} {}\n", labels, status, count);
        }
    }
    writeHeading(out, "howdah_calls_total", "counter", "Calls, however they ended.");
    out += calls;
    writeHeading(out, "howdah_call_errors_total", "counter",
                 "Calls that failed or were refused, by the HTTP status that says why.");
    out += errors;
    writeHeading(out, "howdah_call_duration_seconds", "histogram",
                 "From binding a call's arguments to the end of its result.");
    out += times;
}

}  // namespace howdah::metrics
