#include "db/databases.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::host {

Databases::Databases(Settings& settings, const std::string& supervisor) {
    const auto add = [&](const std::string& key, Target::Use use) {
        try {
            targets_.emplace_back(settings.text(key), supervisor, use);
        } catch (const std::invalid_argument&) {
            settings.refuse(key, "must be a libpq connection string, such as postgresql://app@localhost/shop");
        }
        return targets_.size() - 1;
    };

    const bool pooler =
        equalsIgnoringCase(settings.text("database.pooler"), "transaction") || settings.flag("database.pooler", false);
    if (pooler == settings.text("database.direct_url").empty()) {
        settings.refuse(
            pooler ? "database.pooler" : "database.direct_url",
            pooler ? "needs direct_url too: a way to PostgreSQL itself, for LISTEN and whatever else needs a session"
                   : "is only for use with pooler = on");
    }
    add("database.url", pooler ? Target::Use::pooler : Target::Use::primary);
    if (pooler) direct_ = add("database.direct_url", Target::Use::primary);

    auto replicas = settings.list("database.replicas");
    for (auto& name : replicas) name = lower(name);
    for (const auto& name : settings.keys("connections")) {
        const bool isReplica = std::ranges::count(replicas, name) > 0;
        named_[name] = add("connections." + name, isReplica ? Target::Use::replica : Target::Use::primary);
    }
    for (const auto& name : replicas) {
        if (!named_.contains(name)) settings.refuse("database.replicas", "must list names from [connections]");
        replicas_.push_back(named_.at(name));
    }
}

}  // namespace howdah::host
