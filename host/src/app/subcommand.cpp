#include "app/subcommand.hpp"

#include "app/console.hpp"

#include <spdlog/spdlog.h>

namespace howdah::host {
namespace {

class CommandDatabase final : public Database {
public:
    explicit CommandDatabase(const Assembly& assembly)
        : connection_(assembly.databases.direct()), filter_(assembly.catalog.filter) {}

    Literal run(const std::string& script) override {
        const auto result = connection_.script(script);
        if (PQntuples(result.get()) == 0 || PQgetisnull(result.get(), 0, 0) == 1) return std::nullopt;
        return std::string(cell(result.get(), 0, 0));
    }

    bool trusts(Oid owner) override { return readTrustedOwners(connection_, filter_).contains(owner); }

private:
    BlockingConnection connection_;
    const DiscoveryFilter& filter_;
};

class CommandWorkbench final : public Workbench {
public:
    CommandWorkbench(std::string_view name, std::span<const std::string> arguments, Assembly& assembly)
        : name_(name), arguments_(arguments), assembly_(assembly) {}

    std::span<const std::string> arguments() const override { return arguments_; }
    Database& database() override { return database_ ? *database_ : database_.emplace(assembly_); }
    void serve(const std::function<Task<>(Console&)>& main) override { runConsole(assembly_, name_, main); }

    bool hasFaults() const override { return snapshot_ && snapshot_->faults() > 0; }

    std::vector<Listing> listings() override {
        if (snapshot_) return snapshot_->listings();
        snapshot_ = assembly_.loadOnce();
        for (const auto& finding : snapshot_->report.findings) {
            if (finding.severity == Report::Severity::fault) spdlog::error("Not served: {}", describe(finding));
        }
        return snapshot_->listings();
    }

private:
    std::string_view name_;
    std::span<const std::string> arguments_;
    Assembly& assembly_;
    std::optional<CommandDatabase> database_;
    std::shared_ptr<const Snapshot> snapshot_;
};

}  // namespace

int runSubcommand(const Subcommand& command, std::span<const std::string> arguments, Assembly& assembly) {
    CommandWorkbench workbench(command.name, arguments, assembly);
    return command.run(workbench);
}

}  // namespace howdah::host
