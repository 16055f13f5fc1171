#pragma once

#include <howdah/task.hpp>

#include <chrono>
#include <memory>
#include <string>
#include <vector>

namespace howdah {

/// Takes messages from any thread to one coroutine. Make and destroy it on that coroutine's event loop.
class Mailbox {
public:
    enum class State { open, closed, overflowed };

    struct Delivery {
        std::vector<std::string> messages;
        /// Unless it is open, nothing follows.
        State state = State::open;
    };

    /// If more than `capacity` bytes pile up while the owner is busy, it overflows and they are dropped.
    explicit Mailbox(const boost::asio::any_io_executor& loop, std::size_t capacity = std::size_t{4} << 20U);

    /// Thread: any.
    void post(std::string message);
    /// Thread: any. What is waiting is still delivered.
    void close();

    /// All that is waiting. It is empty if nothing comes in time.
    Task<Delivery> take(std::chrono::steady_clock::duration patience);

private:
    struct Shared;
    void wake();

    std::shared_ptr<Shared> shared_;
};

}  // namespace howdah
