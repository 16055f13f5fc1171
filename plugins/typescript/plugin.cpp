#include "client.hpp"
#include "options.hpp"

#include <howdah/command.hpp>
#include <howdah/interceptor.hpp>
#include <howdah/plugin.hpp>

#include <sysexits.h>

#include <iostream>

namespace howdah::typescript {
namespace {

int generate(Workbench& bench) {
    if (bench.arguments().front() != "typescript") {
        std::cerr << "howdah: Write: howdah generate typescript\n";
        return EX_USAGE;
    }
    std::cout << writeClient(bench.listings()) << std::flush;
    if (!std::cout) return EX_IOERR;
    return bench.hasFaults() ? 1 : EX_OK;
}

/// It intercepts nothing. A wrong line is a fault as soon as it loads, rather than when a client is generated.
class Proofreader final : public InterceptorSource {
public:
    Stage stage() const override { return Stage::check; }
    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        [[maybe_unused]] const Options wellFormed(routine);
        return nullptr;
    }
};

}  // namespace
}  // namespace howdah::typescript

HOWDAH_PLUGIN(howdah::Registry& registry) {
    for (auto& keyword : howdah::typescript::keywords()) registry.addKeyword(std::move(keyword));
    registry.addInterceptors(std::make_unique<howdah::typescript::Proofreader>());
    registry.addCommand({"generate", howdah::typescript::generate, {"typescript"}});
}
