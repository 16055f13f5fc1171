#pragma once

#include <howdah/annotation.hpp>
#include <howdah/log.hpp>
#include <howdah/settings.hpp>
#include <howdah/version.hpp>

#include <memory>

namespace howdah {

class Bus;
class InterceptorSource;
class Measures;
class Observer;
class RoutineSource;
class Surface;
class ToolSource;
struct Subcommand;

/// The extension points. The host owns what it is given, and destroys it after the last request has ended.
/// Thread: the main one. Lifetime: the plugin's start function.
class Registry {
public:
    virtual Settings& settings() = 0;
    virtual Log& log() = 0;
    virtual Bus& bus() = 0;
    virtual Measures& measures() = 0;
    /// Throws StartupError if one of its names is taken.
    virtual void addKeyword(Keyword keyword) = 0;
    virtual void addSource(std::unique_ptr<RoutineSource> source) = 0;
    /// Throws StartupError if one of its paths is taken.
    virtual void addSurface(std::unique_ptr<Surface> surface) = 0;
    virtual void addInterceptors(std::unique_ptr<InterceptorSource> source) = 0;
    virtual void addObserver(std::unique_ptr<Observer> observer) = 0;
    virtual void addTools(std::unique_ptr<ToolSource> source) = 0;
    virtual void addCommand(Subcommand command) = 0;

protected:
    ~Registry() = default;
};

}  // namespace howdah

/// Makes a library a plugin. The body that follows runs once, at start-up; an exception from it stops start-up.
///
///     HOWDAH_PLUGIN(howdah::Registry& registry) { registry.addSurface(...); }
#define HOWDAH_PLUGIN(registryParameter)                                                                     \
    extern "C" [[gnu::visibility("default")]] const HowdahVersion howdah_plugin_version = howdah::builtWith; \
    extern "C" [[gnu::visibility("default")]] void howdah_plugin_start(registryParameter)
