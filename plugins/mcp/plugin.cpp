#include "offers/keywords.hpp"
#include "transports/http_view.hpp"
#include "transports/stdio.hpp"

#include <howdah/plugin.hpp>

namespace howdah::mcp {
namespace {

class Mcp final : public Surface {
public:
    explicit Mcp(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}

    std::vector<std::string> paths() const override { return {std::string(path)}; }
    std::unique_ptr<View> view(const Catalog& catalog, Report& report) const override {
        return std::make_unique<HttpView>(catalog, *shared_, report);
    }

private:
    std::shared_ptr<Shared> shared_;
};

}  // namespace
}  // namespace howdah::mcp

HOWDAH_PLUGIN(howdah::Registry& registry) {
    using namespace howdah;
    const auto shared = std::make_shared<mcp::Shared>(registry.settings(), registry.log(), registry.bus());
    for (auto& keyword : mcp::keywords()) registry.addKeyword(std::move(keyword));
    registry.addSurface(std::make_unique<mcp::Mcp>(shared));
    registry.addCommand({"stdio", [shared](Workbench& bench) {
                             bench.serve([&](Console& console) { return mcp::serveStdio(console, *shared); });
                             return 0;
                         }});
}
