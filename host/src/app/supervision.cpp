#include "app/supervision.hpp"

#include <unistd.h>

#include <cstdlib>
#include <thread>

namespace howdah::host {
namespace {

/// The supervisor's connection string, which names PostgreSQL's own user.
constexpr auto supervisorVariable = "HOWDAH_SUPERVISED";

}  // namespace

std::string supervisorConnection() {
    const char* connection = std::getenv(supervisorVariable);
    return connection != nullptr ? connection : "";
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
