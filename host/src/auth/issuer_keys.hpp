#pragma once

#include "auth/auth_settings.hpp"
#include "io/clock.hpp"

#include <howdah/task.hpp>

#include <memory>
#include <mutex>

namespace howdah::host {

/// The issuer's published keys, fetched when a token needs them. Thread: any.
class IssuerKeys {
public:
    using Keys = std::shared_ptr<const std::vector<Key>>;

    explicit IssuerKeys(const AuthSettings& settings) : settings_(settings) {}

    /// Null if there are none, or none recent enough to believe.
    Keys current();
    /// Whether it is time to look for keys that have been withdrawn. True for one asker only.
    bool takeRefreshTurn();
    /// Returns after a fetch that began after this call. However many ask, there is one fetch a second at most.
    Task<> refresh();

private:
    Keys download() const;

    const AuthSettings& settings_;
    std::mutex mutex_;
    Keys keys_;
    Clock::time_point fetchedAt_;
    Clock::time_point dueAt_ = never;
    /// When the last finished attempt began.
    Clock::time_point triedAt_;
    bool fetching_ = false;
};

}  // namespace howdah::host
