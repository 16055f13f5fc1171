#include "cached_routine.hpp"

#include <howdah/bus.hpp>
#include <howdah/plugin.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace howdah::cache {
namespace {

struct Profile {
    std::optional<std::chrono::microseconds> lifetime;
    /// Empty for all.
    std::vector<std::string> parameters;
};

std::optional<std::chrono::microseconds> lifetimeAt(Settings& settings, const std::string& key) {
    return settings.find(key) ? std::optional(settings.duration(key, {})) : std::nullopt;
}

/// What the server fills in tells callers apart, so it counts whatever the list says.
std::vector<std::size_t> keyParameters(const Routine& routine, const std::vector<std::string>& names) {
    std::vector<std::size_t> indexes;
    bool all = names.empty();
    for (const auto& name : names) {
        const auto index = routine.findParameter(name);
        if (!index)
            throw Fault(fmt::format("The cache's key names {}, which is no parameter.", name),
                        "Use a SQL name or an API name.");
        // A derived value is not known before the call, so its inputs stand in for it.
        const auto origin = routine.parameters[*index].origin;
        all = all || origin == Parameter::Origin::query || origin == Parameter::Origin::hash;
        indexes.push_back(*index);
    }
    for (std::size_t i = 0; i < routine.parameters.size(); ++i) {
        if ((all || !routine.parameters[i].fromRequest()) && std::ranges::count(indexes, i) == 0) indexes.push_back(i);
    }
    return indexes;
}

class Cache final : public InterceptorSource {
public:
    Cache(Settings& settings, Bus& bus, Measures& measures)
        : store_(settings.size("cache.max_size", std::size_t{64} << 20U),
                 {measures.named("howdah_cache_hits_total", "Calls that found their result in the cache."),
                  measures.named("howdah_cache_misses_total", "Calls that did not."),
                  measures.named("howdah_cache_bytes", "The size of what is cached.")}),
          largestEntry_(settings.size("cache.max_entry_size", std::size_t{1} << 20U)),
          usual_{lifetimeAt(settings, "cache.expires_in")} {
        for (const auto& name : settings.groups("cache")) {
            const auto lifetime = lifetimeAt(settings, "cache." + name + ".expires_in");
            profiles_[name] = {lifetime ? lifetime : usual_.lifetime, settings.list("cache." + name + ".parameters")};
        }
        bus.onNotify("howdah_cache", [this](std::string_view name) { store_.invalidate(trim(name)); });
        bus.onListening([this](bool listening) { store_.setEnabled(listening); });
    }

    Stage stage() const override { return Stage::reuse; }

    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        const Annotation* cached = routine.annotation("cached");
        if (cached != nullptr ? cached->text == "false" : routine.annotation("cache_profile") == nullptr)
            return nullptr;
        if (routine.access.signsIn) throw Fault("A sign-in cannot be cached.", "Remove @cached.");
        Profile profile = profileOf(routine);
        if (cached != nullptr && !cached->text.empty() && cached->text != "true") {
            const auto names = words(cached->text);
            profile.parameters.assign(names.begin(), names.end());
        }
        // A routine without a result is called for its effect.
        if (contentOf(routine) == Content::nothing) return nullptr;
        const CachedRoutine::Terms terms{keyParameters(routine, profile.parameters), profile.lifetime, largestEntry_};
        return std::make_unique<CachedRoutine>(store_, routine, terms);
    }

private:
    Profile profileOf(const Routine& routine) const {
        Profile profile = usual_;
        if (const Annotation* line = routine.annotation("cache_profile")) {
            const auto named = profiles_.find(lower(line->text));
            if (named == profiles_.end())
                throw Fault("There is no cache profile " + line->text + ".", "Define it under [cache].", line->line);
            profile = named->second;
        }
        if (const Annotation* line = routine.annotation("cache_expires")) {
            profile.lifetime = parseDuration(line->text);
            if (!profile.lifetime)
                throw Fault(line->text + " is not a duration.", "Write one such as 30s or 5 minutes.", line->line);
        }
        return profile;
    }

    mutable Store store_;
    std::size_t largestEntry_;
    Profile usual_;
    std::map<std::string, Profile> profiles_;
};

}  // namespace
}  // namespace howdah::cache

HOWDAH_PLUGIN(howdah::Registry& registry) {
    using Form = howdah::Keyword::Form;
    registry.addKeyword({{"cached"}, Form::optionalText, "@cached, or @cached id"});
    registry.addKeyword({{"cache_expires", "cache_expires_in"}, Form::text, "@cache_expires_in 30s"});
    registry.addKeyword({{"cache_profile"}, Form::word, "@cache_profile brief"});
    registry.addInterceptors(
        std::make_unique<howdah::cache::Cache>(registry.settings(), registry.bus(), registry.measures()));
}
