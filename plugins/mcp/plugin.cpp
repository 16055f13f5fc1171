#include "http_view.hpp"

#include <howdah/plugin.hpp>

namespace howdah::mcp {
namespace {

class Mcp final : public Surface {
public:
    Mcp(Settings& settings, Log& log)
        : options_{settings.size("mcp.max_result_size", std::size_t{10} << 20U),
                   settings.flag("mcp.require_sign_in", false), log} {}

    std::vector<std::string> paths() const override { return {"/mcp"}; }

    std::unique_ptr<View> view(const Catalog& catalog, Report& report) const override {
        return makeHttpView(catalog, options_, report);
    }

private:
    Options options_;
};

}  // namespace
}  // namespace howdah::mcp

HOWDAH_PLUGIN(howdah::Registry& registry) {
    for (auto& keyword : howdah::mcp::toolKeywords()) registry.addKeyword(std::move(keyword));
    registry.addSurface(std::make_unique<howdah::mcp::Mcp>(registry.settings(), registry.log()));
}
