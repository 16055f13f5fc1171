#pragma once

#include <howdah/caller.hpp>
#include <howdah/error.hpp>

#include <atomic>
#include <chrono>

namespace howdah {

/// How one call ended, a refused one included. It holds no argument and no message, as those may be secret.
/// Lifetime: Observer::ended().
struct CallRecord {
    /// The plugin that took the request, or the command.
    std::string_view surface;
    /// The routine's place, or the name of a tool that is not a routine.
    std::string_view name;
    const Caller& caller;
    std::string_view address;
    std::string_view requestId;
    /// From `traceparent`. Empty without one.
    std::string_view traceId;
    std::chrono::steady_clock::duration took;
    /// 200, or the error's.
    int status;
    std::string_view sqlState;
};

class Observer {
public:
    virtual ~Observer() = default;
    /// Thread: every event loop at once. It must be quick.
    virtual void ended(const CallRecord& call) noexcept = 0;
};

/// A number that the process keeps about itself. One whose name ends in `_total` only rises.
struct Measure {
    std::string name;
    std::string help;
    std::atomic<std::int64_t> value = 0;
};

/// Thread: any. Lifetime: the process, and so is each measure's.
class Measures {
public:
    /// The same one each time for one name.
    virtual std::atomic<std::int64_t>& named(const std::string& name, const std::string& help) = 0;
    virtual std::vector<const Measure*> all() = 0;

protected:
    ~Measures() = default;
};

}  // namespace howdah
