#include "app/subcommand.hpp"

namespace howdah::host {
namespace {

class CommandDatabase final : public Database {
public:
    explicit CommandDatabase(const Assembly& assembly)
        : connection_(assembly.target), filter_(assembly.catalog.filter) {}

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

}  // namespace

int runSubcommand(const Subcommand& command, const Assembly& assembly) {
    CommandDatabase database(assembly);
    return command.run(database);
}

}  // namespace howdah::host
