#pragma once

#include "protocol/message.hpp"

#include <howdah/bus.hpp>
#include <howdah/mailbox.hpp>
#include <howdah/text.hpp>

#include <bitset>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <stop_token>
#include <unordered_set>

namespace howdah::mcp {

/// What outlasts a request or a catalog: running calls, open streams, and what older clients have asked for.
/// A `client` is the key of one caller's one session. Thread: any.
class Hub {
public:
    explicit Hub(Bus& bus);

    /// A request that its client can cancel, for as long as this lives.
    class Running {
    public:
        Running(Hub& hub, std::string_view client, std::string_view id);
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;
        ~Running();

        std::stop_token token() const { return stop_.get_token(); }

    private:
        Hub& hub_;
        std::stop_source stop_;
        std::multimap<std::string, std::stop_source>::iterator place_;
    };

    /// A request of ours. The client's result arrives in the mailbox, or `null` for an error.
    class Question {
    public:
        Question(Hub& hub, const boost::asio::any_io_executor& loop, std::string_view client);
        Question(const Question&) = delete;
        Question& operator=(const Question&) = delete;
        ~Question();

        /// As JSON.
        const std::string id;
        Mailbox mailbox;

    private:
        Hub& hub_;
        std::string key_;
    };

    /// For the hash of each URI, the terms under which the caller was let in.
    using Uris = std::map<std::size_t, std::size_t>;

    struct Interest {
        std::bitset<listNames.size()> lists;
        Uris uris;
        /// The id of a modern client's listen request.
        std::string id;
        /// An older client, whose resources are in its notes.
        std::string client;
    };

    /// A stream's notifications arrive in the mailbox, for as long as this lives.
    class Subscription {
    public:
        /// A modern client is first told what is `honoured`.
        Subscription(Hub& hub, const boost::asio::any_io_executor& loop, Interest wanted,
                     std::string_view honoured = {});
        Subscription(const Subscription&) = delete;
        Subscription& operator=(const Subscription&) = delete;
        ~Subscription();

        /// `params` has the object's members, without its braces.
        void tell(std::string_view method, std::string_view params = {});

        const Interest interest;
        Mailbox mailbox;

    private:
        Hub& hub_;
        std::string stream_;
        friend Hub;
    };

    /// Acts on a notification or a response, in whichever process it concerns.
    void take(const Message& message, std::string_view client);

    void setLogLevel(std::string_view client, LogLevel level);
    std::optional<LogLevel> logLevel(std::string_view client);
    /// Without terms, it unsubscribes. False if the client has as many as it may.
    bool subscribe(std::string_view client, std::string_view uri, std::optional<std::size_t> terms);

    /// Tells the streams which lists have another digest than before. Subscriptions under other terms fall silent.
    void publish(const std::array<std::size_t, listNames.size()>& digests, std::set<std::size_t> terms);
    std::size_t streamCount();

    static constexpr std::size_t mostUris = 256;

private:
    struct Notes {
        std::optional<LogLevel> level;
        Uris uris;
        std::list<std::string>::iterator age;
    };

    // The lock is held for these.
    bool cancel(std::string_view key);
    bool answer(std::string_view key, std::string_view result);
    void note(std::string_view message);
    void listChanged(List list);
    void resourceChanged(std::string_view uri);
    Notes& notesOf(std::string_view client);
    bool wants(const Interest& interest, std::string_view uri) const;

    Bus& bus_;
    std::mutex mutex_;
    std::multimap<std::string, std::stop_source> running_;
    TextMap<Mailbox*> questions_;
    std::unordered_set<Subscription*> subscriptions_;
    /// An older client's one stream.
    TextMap<Subscription*> standing_;
    std::set<std::size_t> terms_;
    TextMap<Notes> notes_;
    /// The clients with notes, least recent first.
    std::list<std::string> ages_;
    std::optional<std::array<std::size_t, listNames.size()>> digests_;
};

}  // namespace howdah::mcp
