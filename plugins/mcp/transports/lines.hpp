#pragma once

#include <howdah/mailbox.hpp>

#include <semaphore>
#include <thread>

namespace howdah::mcp {

/// Standard input, line by line. A thread reads it, as it may be a file, which no event loop can wait for.
/// Read it to its end before destroying this.
class InputLines {
public:
    static constexpr std::size_t longest = std::size_t{16} << 20U;

    explicit InputLines(const boost::asio::any_io_executor& loop)
        : mailbox_(loop, SIZE_MAX), thread_([this] { read(); }) {}

    /// A line past `longest` is cut just after that. The mailbox closes at the end of input.
    Task<Mailbox::Delivery> next() { return mailbox_.take(std::chrono::hours(1)); }
    /// Call it once for each line. Reading pauses while many are not done with.
    void done() { room_.release(); }

private:
    void read();

    Mailbox mailbox_;
    std::counting_semaphore<> room_{512};
    std::jthread thread_;
};

/// Writes one JSON text to standard output as one line. False if nobody reads it.
bool writeLine(std::string_view json);

}  // namespace howdah::mcp
