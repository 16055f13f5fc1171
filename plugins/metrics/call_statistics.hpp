#pragma once

#include <howdah/observer.hpp>
#include <howdah/text.hpp>

#include <array>
#include <map>
#include <mutex>

namespace howdah::metrics {

/// Counts and times calls, by surface and routine. Thread: any.
class CallStatistics final : public Observer {
public:
    /// Past `mostSeries`, further routines are counted together.
    explicit CallStatistics(std::size_t mostSeries) : mostSeries_(mostSeries) {}

    void ended(const CallRecord& call) noexcept override;
    /// In Prometheus's text format.
    void write(std::string& out) const;

private:
    /// In seconds.
    static constexpr std::array bounds{0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0};

    struct Series {
        /// The last is for what is past every bound.
        std::array<std::uint64_t, bounds.size() + 1> buckets{};
        double seconds = 0;
        /// By status.
        std::map<int, std::uint64_t> errors;
    };

    std::size_t mostSeries_;
    mutable std::mutex mutex_;
    std::size_t count_ = 0;
    TextMap<TextMap<Series>> bySurface_;
};

void writeHeading(std::string& out, std::string_view name, std::string_view type, std::string_view help);

}  // namespace howdah::metrics
