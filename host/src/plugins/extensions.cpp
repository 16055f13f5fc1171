#include "plugins/extensions.hpp"

#include "io/clock.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>

namespace howdah::host {
namespace {

class PluginLog final : public Log {
public:
    void warn(std::string_view text) override {
        constexpr std::size_t mostAMinute = 1000;
        const std::lock_guard lock(mutex_);
        if (Clock::now() - since_ > 1min) {
            since_ = Clock::now();
            said_.clear();
        }
        if (said_.size() < mostAMinute && said_.insert(TextHash()(text)).second) spdlog::warn("{}", text);
    }

private:
    std::mutex mutex_;
    Clock::time_point since_;
    std::unordered_set<std::size_t> said_;
};

}  // namespace

Log& Extensions::log() {
    static PluginLog log;
    return log;
}

Extensions::Extensions(Settings& settings)
    : switchboard(settings),
      vocabulary(settings.list("annotations.ignore", Vocabulary::usuallyIgnored)),
      settings_(settings) {}

void Extensions::addInterceptors(std::unique_ptr<InterceptorSource> source) {
    const auto later = std::ranges::upper_bound(interceptorSources, source->stage(), {}, &InterceptorSource::stage);
    interceptorSources.insert(later, std::move(source));
}

void Extensions::addSurface(std::unique_ptr<Surface> surface) {
    for (auto& path : surface->paths()) {
        if (std::ranges::count(reservedPaths, path) > 0) throw StartupError("the path " + path + " is taken.");
        reservedPaths.push_back(std::move(path));
    }
    const auto key = surface->listenerKey();
    const bool ownListener = !key.empty() && !settings_.text(key).empty();
    if (ownListener) listeners.emplace_back(settings_, key);
    surfaces.push_back({std::move(surface), plugins.back().name, ownListener ? listeners.size() : 0});
}

}  // namespace howdah::host
