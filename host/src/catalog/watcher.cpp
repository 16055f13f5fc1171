#include "catalog/watcher.hpp"

#include "io/measures.hpp"
#include "io/spawn.hpp"

#include <spdlog/spdlog.h>
#include <sys/socket.h>

namespace howdah::host {
namespace {

constexpr Clock::duration lookInterval = 500ms;
constexpr Clock::duration catchUpLimit = 5s;

void logListings(const Snapshot& snapshot) {
    constexpr std::size_t most = 25;
    const auto listings = snapshot.listings();
    for (const auto& listing : std::span(listings).first(std::min(listings.size(), most)))
        spdlog::info("{} {}", listing.kind, listing.name);
    if (listings.size() > most) spdlog::info("And {} more, which howdah check lists.", listings.size() - most);
    if (listings.empty()) spdlog::info("Nothing is exposed yet. Put an HTTP or @mcp line in a function's comment.");
    std::vector<std::string_view> paths;
    for (const auto& entry : snapshot.viewsByPath) {
        if (entry.first.rfind('/') == 0) paths.push_back(entry.first);
    }
    std::ranges::sort(paths);
    spdlog::info("The server's own paths: /health /ready {}", fmt::join(paths, " "));
}

}  // namespace

Watcher::Watcher(const Databases& databases, const CatalogSettings& settings, const Extensions& extensions)
    : databases_(databases),
      settings_(settings),
      extensions_(extensions),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

Watcher::~Watcher() {
    thread_.request_stop();
    // This ends a query that is waiting on a stalled network.
    const std::lock_guard lock(mutex_);
    if (database_) shutdown(database_->socket(), SHUT_RDWR);
}

void Watcher::reload() {
    const std::lock_guard lock(mutex_);
    reloadAsked_ = true;
    wake_.notify_one();
}

Task<> Watcher::catchUp() {
    std::uint64_t ticket = 0;
    {
        const std::lock_guard lock(mutex_);
        ticket = ++looksAsked_;
        wake_.notify_one();
    }
    const auto deadline = Clock::now() + catchUpLimit;
    while (looksDone_ < ticket && Clock::now() < deadline) co_await sleepFor(5ms);
}

void Watcher::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested()) {
        const auto asked = looksAsked_;
        const bool regardless = std::exchange(reloadAsked_, false);
        lock.unlock();
        try {
            look(regardless);
            if (!std::exchange(lastProblem_, {}).empty()) spdlog::info("The database answers again.");
            ready_ = true;
        } catch (const std::exception& error) {
            if (lastProblem_ != error.what() && !stop.stop_requested()) {
                spdlog::warn("Cannot load the catalog, and will keep trying: {}", error.what());
            }
            lastProblem_ = error.what();
            ++readings().failedLooks;
            disconnect();
        }
        looksDone_ = asked;
        lock.lock();
        wake_.wait_for(lock, stop, lookInterval, [&] { return reloadAsked_ || looksAsked_ > asked; });
    }
}

void Watcher::connect() {
    try {
        BlockingConnection connection(databases_.direct());
        const std::lock_guard lock(mutex_);
        database_.emplace(std::move(connection));
    } catch (const DatabaseError&) {
        ready_ = false;
        throw;
    }
}

void Watcher::look(bool regardless) {
    if (database_ && !database_->answers()) {
        ready_ = false;
        disconnect();
    }
    if (!database_) connect();
    // The versions are read first, so that a change during the load shows at the next look.
    const auto sources = sourcesVersion();
    schemaVersion_.read(*database_);
    const auto earlier = current();
    // ALTER ROLE and ALTER DATABASE reach only the sessions that start after them.
    if (earlier && (regardless || schemaVersion_.settings() != loadedSettings_)) {
        for (const Target& target : databases_.all()) target.outdateConnections();
        connect();
        loadedVersion_.clear();
    }
    loadedSettings_ = schemaVersion_.settings();
    auto version = schemaVersion_.objects() + sources + others_.version();
    const bool changed = version != loadedVersion_;
    if (!changed && !earlier->descriptions.provisional) return;

    const auto started = Clock::now();
    auto snapshot = loadSnapshot(*database_, others_, settings_, extensions_, earlier.get());
    // A file that changed meanwhile may have been read half-written.
    if (earlier && sourcesVersion() != sources) return;
    logFindings(*snapshot);
    const auto count = snapshot->catalog.routines.size();
    current_.store(snapshot);
    for (const auto& view : snapshot->views) view->published();
    loadedVersion_ = std::move(version);
    ++readings().reloads;
    readings().routines = static_cast<std::int64_t>(count);
    readings().faults = static_cast<std::int64_t>(snapshot->faults());
    if (!earlier || (count > 0 && earlier->catalog.routines.empty())) logListings(*snapshot);
    if (changed || count != earlier->catalog.routines.size()) {
        spdlog::info("Serving {} routines, loaded in {} ms.", count, (Clock::now() - started) / 1ms);
    }
}

std::string Watcher::sourcesVersion() const {
    std::string version;
    for (const auto& source : extensions_.sources) version += source->version() + " ";
    return version;
}

/// A finding is logged when it first appears, not again at each reload.
void Watcher::logFindings(const Snapshot& snapshot) {
    std::set<std::string> current;
    for (const auto& finding : snapshot.report.findings) {
        const auto& text = *current.insert(describe(finding)).first;
        if (logged_.contains(text)) continue;
        if (finding.severity == Report::Severity::fault) spdlog::error("Not served: {}", text);
        if (finding.severity == Report::Severity::warning) spdlog::warn("{}", text);
        if (finding.severity == Report::Severity::note) spdlog::debug("{}", text);
    }
    logged_ = std::move(current);
}

void Watcher::disconnect() {
    const std::lock_guard lock(mutex_);
    database_.reset();
    schemaVersion_ = {};
}

}  // namespace howdah::host
