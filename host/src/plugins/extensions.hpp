#pragma once

#include "bus/switchboard.hpp"
#include "comments/vocabulary.hpp"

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
    Bus& bus() override { return switchboard; }
    void addKeyword(Keyword keyword) override { vocabulary.claim({std::move(keyword)}); }
    void addSource(std::unique_ptr<RoutineSource> source) override { sources.push_back(std::move(source)); }
    void addSurface(std::unique_ptr<Surface> surface) override;
    void addInterceptors(std::unique_ptr<InterceptorSource> source) override;
    void addTools(std::unique_ptr<ToolSource> source) override { toolSources.push_back(std::move(source)); }
    void addCommand(Subcommand command) override { commands.push_back(std::move(command)); }

    Switchboard switchboard;
    Vocabulary vocabulary;
    std::vector<std::unique_ptr<RoutineSource>> sources;
    std::vector<std::unique_ptr<Surface>> surfaces;
    std::vector<std::unique_ptr<ToolSource>> toolSources;
    /// By stage.
    std::vector<std::unique_ptr<InterceptorSource>> interceptorSources;
    std::vector<Subcommand> commands;
    std::vector<std::string> reservedPaths{"/health", "/ready"};

private:
    Settings& settings_;
};

}  // namespace howdah::host
