#pragma once

#include "db/job.hpp"
#include "db/libpq.hpp"
#include "db/statement.hpp"
#include "io/spawn.hpp"

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>

namespace howdah::host {

/// A non-blocking libpq connection in pipeline mode, on one event loop. It pairs replies with what was sent.
class Connection {
public:
    /// Says what a statement was for, and comes back with its replies.
    struct Tag {
        enum class Part { begin, settings, guard, step, commit, tidy, sync };

        Part part = Part::tidy;
        std::size_t job = 0;
        std::size_t step = 0;
        bool rowByRow = false;
    };

    struct Reply {
        Tag tag;
        PgResult result;

        bool failed() const { return PQresultStatus(result.get()) == PGRES_FATAL_ERROR; }
        bool last() const { return PQresultStatus(result.get()) != PGRES_SINGLE_TUPLE; }
    };

    enum class Life {
        pooled,
        /// It serves one request, so it prepares nothing and is never tidied.
        singleUse,
        /// Each transaction may run in another session, so it prepares nothing and pins the formats each time.
        viaPooler,
    };

    /// How long wait() takes at most.
    static constexpr Clock::duration tick = 20ms;

    Connection(const LoopExecutor& loop, PgConnection handle, Life life, Clock::duration roundTrip = {});
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection();

    void send(const Statement& statement, Tag tag, std::span<const char* const> values = {},
              std::string_view role = {});
    void describe(const Statement& statement, Tag tag);
    /// Ends what was sent so far. An error skips everything up to here.
    void sync();

    /// Whether replies are still to come.
    bool pending() const { return !expected_.empty() && !broken_; }
    /// The next reply, if it has arrived. Skipped statements and syncs have none.
    std::optional<Reply> poll();
    /// Returns when there is more input, or after a tick.
    Task<> wait();
    /// Makes a round trip on an idle connection. One that is not answered in time counts as broken.
    Task<bool> answers(Clock::duration patience);
    /// Reads and drops the replies that are still to come. False if one is an error, or if they take too long.
    Task<bool> discardReplies(Clock::duration patience);
    /// What the next reply is for, and the least that libpq has read of it.
    const Tag& awaited() const { return expected_.front().tag; }
    std::size_t bytesOfReply() const { return bytesOfReply_; }
    /// Where notices go. Null drops them.
    void sendNoticesTo(RowSink* sink) { noticeSink_ = sink; }

    /// Asks PostgreSQL, from another thread, to stop whatever is running.
    void cancel();
    /// A cancel request that is still on its way could hit the next statement.
    bool cancelling() const { return cancels_.use_count() > 1; }

    /// Whether the statement's result has had the expected columns here. From then on PostgreSQL keeps them the same.
    bool verified(const Statement& statement, std::string_view role) const;
    void markVerified(const Statement& statement, std::string_view role);

    Life life() const { return life_; }
    bool broken() const { return broken_; }
    bool inTransaction() const { return PQtransactionStatus(handle_.get()) != PQTRANS_IDLE; }
    bool readOnlyByDefault() const { return parameterOf(handle_.get(), "default_transaction_read_only") == "on"; }
    /// Has it closed once its present work is done.
    void retire() { retired_ = true; }
    bool reusable() const { return !broken_ && !retired_ && expected_.empty() && !inTransaction() && !cancelling(); }
    /// An idle connection has nothing to read, unless PostgreSQL has hung up.
    bool quiet() const;
    Clock::duration idleTime() const { return Clock::now() - lastSync_; }
    Clock::time_point openedAt() const { return openedAt_; }
    Clock::duration roundTrip() const { return roundTrip_; }

private:
    using Key = std::pair<std::uint64_t, std::string>;
    struct Prepared {
        std::string name;
        bool verified = false;
    };
    struct Expected {
        Tag tag;
        /// Set if this stands for a statement's preparation.
        std::optional<Key> preparing;
        bool started = false;
    };
    class Socket;

    const std::string& prepare(const Statement& statement, Tag tag, std::string_view role);
    void expect(int sent, Expected expected);
    std::optional<Reply> sort(PgResult result);

    PgConnection handle_;
    std::shared_ptr<Socket> socket_;
    Life life_;
    Clock::duration roundTrip_;
    Clock::time_point openedAt_ = Clock::now();
    Clock::time_point lastSync_ = openedAt_;
    std::deque<Expected> expected_;
    std::map<Key, Prepared> prepared_;
    std::size_t preparations_ = 0;
    std::size_t readsOfReply_ = 0;
    std::size_t bytesOfReply_ = 0;
    /// Each cancel request's thread holds a copy.
    std::shared_ptr<PGcancel> cancels_;
    RowSink* noticeSink_ = nullptr;
    bool broken_ = false;
    bool retired_ = false;
};

}  // namespace howdah::host
