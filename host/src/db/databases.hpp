#pragma once

#include "db/target.hpp"

#include <howdah/settings.hpp>

#include <vector>

namespace howdah::host {

/// Every place that statements can go to. Each is known by its index, and the main one's is zero.
class Databases {
public:
    /// `supervisor` is the connection string of the PostgreSQL that has started this process, if one has.
    /// Throws StartupError.
    Databases(Settings& settings, const std::string& supervisor);

    const std::vector<Target>& all() const { return targets_; }
    /// The main database with no pooler in between, for whatever needs a session.
    std::size_t directIndex() const { return direct_; }
    const Target& direct() const { return targets_[direct_]; }
    /// Those of `[connections]`.
    const std::map<std::string, std::size_t, std::less<>>& named() const { return named_; }
    const std::vector<std::size_t>& replicas() const { return replicas_; }

private:
    std::vector<Target> targets_;
    std::size_t direct_ = 0;
    std::map<std::string, std::size_t, std::less<>> named_;
    std::vector<std::size_t> replicas_;
};

}  // namespace howdah::host
