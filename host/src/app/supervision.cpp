#include "app/supervision.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace howdah::host {
namespace {

/// The supervisor's connection string, which names PostgreSQL's own user.
constexpr auto supervisorVariable = "HOWDAH_SUPERVISED";

}  // namespace

Target targetFrom(Settings& settings) {
    try {
        const char* supervised = std::getenv(supervisorVariable);
        Target target(settings.text("database.url"), supervised != nullptr ? supervised : "");
        if (target.catalogOnly())
            spdlog::info("The pool has no role of its own, so only PostgreSQL logins are served.");
        return target;
    } catch (const std::invalid_argument&) {
        settings.refuse("database.url", "must be a libpq connection string, such as postgresql://app@localhost/shop");
    }
}

void followSupervisor() {
    if (std::getenv(supervisorVariable) == nullptr) return;
    std::thread([] {
        char byte = 0;
        while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR) {
        }
        std::_Exit(EXIT_FAILURE);
    }).detach();
}

}  // namespace howdah::host
