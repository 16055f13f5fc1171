#pragma once

#include <string_view>

namespace howdah {

/// The server's log. Thread: any. Lifetime: the process.
class Log {
public:
    /// A warning that would otherwise repeat with every request. It is logged at most once a minute.
    virtual void warn(std::string_view text) = 0;

protected:
    ~Log() = default;
};

}  // namespace howdah
