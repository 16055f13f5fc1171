#pragma once

#include "bus/switchboard.hpp"
#include "comments/vocabulary.hpp"
#include "io/measures.hpp"
#include "net/listen_address.hpp"

#include <howdah/command.hpp>
#include <howdah/interceptor.hpp>
#include <howdah/plugin.hpp>
#include <howdah/source.hpp>
#include <howdah/surface.hpp>

#include <memory>
#include <vector>

namespace howdah::host {

/// What the plugins have registered. It changes only at start-up.
class Extensions final : public Registry {
public:
    explicit Extensions(Settings& settings);

    Settings& settings() override { return settings_; }
    Log& log() override;
    Measures& measures() override { return host::measures(); }
    Bus& bus() override { return switchboard; }
    void addKeyword(Keyword keyword) override { vocabulary.claim({std::move(keyword)}); }
    void addSource(std::unique_ptr<RoutineSource> source) override { sources.push_back(std::move(source)); }
    void addSurface(std::unique_ptr<Surface> surface) override;
    void addInterceptors(std::unique_ptr<InterceptorSource> source) override;
    void addObserver(std::unique_ptr<Observer> observer) override { observers.push_back(std::move(observer)); }
    void addTools(std::unique_ptr<ToolSource> source) override { toolSources.push_back(std::move(source)); }
    void addCommand(Subcommand command) override { commands.push_back(std::move(command)); }

    struct Plugin {
        std::string name;
        /// `on`, `off` or `absent`.
        std::string_view state;
        std::filesystem::path file;
    };

    struct AddedSurface {
        std::unique_ptr<Surface> surface;
        std::string plugin;
        /// Zero, or one more than the index of its own listener.
        std::size_t door;
    };

    /// The last is the one that is starting.
    std::vector<Plugin> plugins;
    Switchboard switchboard;
    Vocabulary vocabulary;
    std::vector<std::unique_ptr<RoutineSource>> sources;
    std::vector<AddedSurface> surfaces;
    std::vector<ListenAddress> listeners;
    std::vector<std::unique_ptr<Observer>> observers;
    std::vector<std::unique_ptr<ToolSource>> toolSources;
    /// By stage.
    std::vector<std::unique_ptr<InterceptorSource>> interceptorSources;
    std::vector<Subcommand> commands;
    std::vector<std::string> reservedPaths{"/health", "/ready"};

private:
    Settings& settings_;
};

}  // namespace howdah::host
