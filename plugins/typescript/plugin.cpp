#include "client.hpp"
#include "options.hpp"

#include <howdah/command.hpp>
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

}  // namespace
}  // namespace howdah::typescript

HOWDAH_PLUGIN(howdah::Registry& registry) {
    for (auto& keyword : howdah::typescript::keywords()) registry.addKeyword(std::move(keyword));

    registry.addCommand({"generate", howdah::typescript::generate, {"typescript"}});
}
