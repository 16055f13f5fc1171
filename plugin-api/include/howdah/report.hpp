#pragma once

#include <howdah/routine.hpp>

#include <stdexcept>
#include <string>
#include <vector>

namespace howdah {

/// What is wrong with a routine. Throw it while that routine is being loaded, and it is not served.
struct Fault : std::runtime_error {
    Fault(const std::string& cause, std::string remedy, std::size_t lineNumber = 0, std::size_t columnNumber = 0)
        : std::runtime_error(cause), fix(std::move(remedy)), line(lineNumber), column(columnNumber) {}

    std::string fix;
    /// Counted from 1. Zero if the fault has no one place.
    std::size_t line;
    std::size_t column;
};

/// What loading a catalog has to tell the author, through the log and `howdah check`.
/// Thread: the loader's. Lifetime: the call that it is passed to.
struct Report {
    enum class Severity { note, warning, fault };

    struct Finding {
        Severity severity;
        std::string place;
        std::string cause;
        std::string fix;
        std::size_t line = 0;
        std::size_t column = 0;
    };

    /// The routine at that place is served nowhere.
    void fault(const std::string& place, const Fault& fault) {
        findings.push_back({Severity::fault, place, fault.what(), fault.fix, fault.line, fault.column});
    }
    void warn(const std::string& place, std::string cause, std::string fix) {
        findings.push_back({Severity::warning, place, std::move(cause), std::move(fix)});
    }
    /// Logged at debug level.
    void note(const std::string& place, std::string text) {
        findings.push_back({Severity::note, place, std::move(text)});
    }

    std::vector<Finding> findings;
};

}  // namespace howdah
