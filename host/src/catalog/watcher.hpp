#pragma once

#include "catalog/loader.hpp"
#include "db/target.hpp"
#include "io/published.hpp"

#include <howdah/task.hpp>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <set>
#include <thread>

namespace howdah::host {

/// Keeps the catalog current, on a thread and a connection of its own. Thread: any.
class Watcher {
public:
    Watcher(const Databases& databases, const CatalogSettings& settings, const Extensions& extensions);
    ~Watcher();

    /// Null until the first load.
    std::shared_ptr<const Snapshot> current() const { return current_.load(); }
    /// The database answered when it was last asked, and there is a catalog.
    bool ready() const { return ready_; }

    /// Loads again, whether or not anything has changed.
    void reload();
    /// Looks for changes now, and returns once any that it finds are published.
    Task<> catchUp();

private:
    void run(const std::stop_token& stop);
    void connect();
    void look(bool regardless);
    std::string sourcesVersion() const;
    void logFindings(const Snapshot& snapshot);
    void disconnect();

    const Databases& databases_;
    const CatalogSettings& settings_;
    const Extensions& extensions_;
    Published<const Snapshot> current_;
    std::atomic<bool> ready_ = false;

    std::mutex mutex_;
    std::condition_variable_any wake_;
    bool reloadAsked_ = false;
    std::uint64_t looksAsked_ = 0;
    std::atomic<std::uint64_t> looksDone_ = 0;
    /// Set and cleared under the mutex.
    std::optional<BlockingConnection> database_;

    OtherDatabases others_{databases_};
    SchemaVersion schemaVersion_;
    std::string loadedVersion_;
    std::string loadedSettings_;
    std::string lastProblem_;
    std::set<std::string> logged_;
    std::jthread thread_;
};

}  // namespace howdah::host
