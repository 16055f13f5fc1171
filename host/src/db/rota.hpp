#pragma once

#include "io/clock.hpp"

#include <map>
#include <optional>
#include <vector>

namespace howdah::host {

/// Takes replicas in turn, and passes over one that has failed a moment ago.
class Rota {
public:
    explicit Rota(std::vector<std::size_t> databases) : databases_(std::move(databases)) {}

    std::optional<std::size_t> next(Clock::time_point now) {
        for (auto left = databases_.size(); left > 0; --left) {
            const auto database = databases_[turn_++ % databases_.size()];
            if (restingUntil_[database] <= now) return database;
        }
        return std::nullopt;
    }

    void failed(std::size_t database, Clock::time_point now) { restingUntil_[database] = now + 5s; }

private:
    std::vector<std::size_t> databases_;
    std::map<std::size_t, Clock::time_point> restingUntil_;
    std::size_t turn_ = 0;
};

}  // namespace howdah::host
