#pragma once

#include "sse_lines.hpp"

#include <howdah/bus.hpp>
#include <howdah/caller.hpp>
#include <howdah/json.hpp>
#include <howdah/mailbox.hpp>
#include <howdah/text.hpp>

#include <atomic>
#include <mutex>
#include <set>
#include <unordered_set>

namespace howdah::events {

/// Values by their parameters' API names, in lower case.
using Values = std::vector<std::pair<std::string, std::string>>;

struct Event {
    std::string topic;
    /// The routine's place.
    std::string publisher;
    std::string scope;
    /// The key of whoever made the call.
    std::string caller;
    /// The call's X-NpgsqlRest-ID.
    std::string execution;
    Values values;
    std::string text;
};

/// What a stream is to hear.
struct Interest {
    bool covers(const Event& event, const Scope& scope) const;

    std::string topic;
    Caller caller;
    /// The topic's publishers that the caller may call.
    std::set<std::string> publishers;
    /// The stream's query string.
    std::string execution;
    /// From the stream's path. An event whose call has one of these parameters must have the same value.
    Values values;
    /// Stands for the rules under which the caller was let in.
    std::size_t terms = 0;
};

/// Takes events to the open streams of every process. Thread: any.
class Board {
public:
    explicit Board(Bus& bus);

    /// Its events arrive in the mailbox, for as long as it lives.
    class Listener {
    public:
        Listener(Board& board, const boost::asio::any_io_executor& loop, Interest wanted);
        Listener(const Listener&) = delete;
        Listener& operator=(const Listener&) = delete;
        ~Listener();

        const Interest interest;
        Mailbox mailbox;

    private:
        Board& board_;
    };

    void publish(const Event& event);
    /// Ends the streams that were opened under any other terms.
    void keepOnly(std::set<std::size_t> terms);
    std::size_t listenerCount() const { return count_; }

private:
    void deliver(std::string_view message);

    Bus& bus_;
    std::mutex mutex_;
    TextMap<std::unordered_set<Listener*>> listeners_;
    std::optional<std::set<std::size_t>> terms_;
    std::atomic<std::size_t> count_ = 0;
};

}  // namespace howdah::events
