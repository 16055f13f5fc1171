#include "view.hpp"

#include <howdah/plugin.hpp>

#include <cstdlib>

namespace howdah::rest {
namespace {

class Rest final : public Surface {
public:
    explicit Rest(Settings& settings) : options_{routePrefix(settings)} {
        for (const auto& name : settings.list("rest.header_variables")) {
            const char* value = std::getenv(name.c_str());
            options_.variables[lower(name)] = value != nullptr ? Literal(value) : Literal();
        }
    }

    std::unique_ptr<View> view(const Catalog& catalog, Report& report) const override {
        return makeView(catalog, options_, report);
    }

private:
    Options options_;
};

}  // namespace
}  // namespace howdah::rest

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addSurface(std::make_unique<howdah::rest::Rest>(registry.settings()));
}
