#pragma once

#include <memory>
#include <mutex>

namespace howdah::host {

/// A value that one thread replaces while others use it. In GCC 12, std::atomic<std::shared_ptr> does not order a load
/// before the next store.
template <typename T>
class Published {
public:
    std::shared_ptr<T> load() const {
        const std::lock_guard lock(mutex_);
        return value_;
    }

    void store(std::shared_ptr<T> next) {
        // The old value is destroyed after the lock is released.
        const std::lock_guard lock(mutex_);
        value_.swap(next);
    }

private:
    mutable std::mutex mutex_;
    std::shared_ptr<T> value_;
};

}  // namespace howdah::host
