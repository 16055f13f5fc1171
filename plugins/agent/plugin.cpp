#include "built_ins.hpp"
#include "install.hpp"
#include "tool_catalog.hpp"

#include <howdah/plugin.hpp>

#include <algorithm>

namespace howdah::agent {
namespace {

bool hasLogin(const Session& session) {
    return session.caller().kind == Caller::Kind::databaseLogin;
}

class AgentTools final : public ToolSource {
public:
    AgentTools(Settings& settings, Log& log) : catalog_(settings, log) {}

    std::vector<std::string> reservedNames() const override {
        std::vector<std::string> names;
        for (const auto& tool : builtIns()) names.emplace_back(tool.name);
        return names;
    }

    Task<Failure> list(Session& session, std::vector<ToolDefinition>& tools) const override {
        if (!hasLogin(session)) co_return std::nullopt;
        for (const auto& tool : builtIns()) tools.push_back(tool.definition());
        co_return co_await catalog_.list(session, tools);
    }

    Task<ToolResult> call(Session& session, const ToolRequest& request) const override {
        if (!hasLogin(session)) co_return ToolResult();
        const auto builtIn = std::ranges::find(builtIns(), request.name, &BuiltIn::name);
        if (builtIn != builtIns().end()) co_return co_await builtIn->call(session, request);
        co_return co_await catalog_.call(session, request);
    }

private:
    ToolCatalog catalog_;
};

}  // namespace
}  // namespace howdah::agent

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addTools(std::make_unique<howdah::agent::AgentTools>(registry.settings(), registry.log()));
    registry.addCommand(
        {"install-catalog", [](auto& bench) { return howdah::agent::installCatalog(bench.database()); }});
}
