#pragma once

#include "db/libpq.hpp"
#include "db/reputation.hpp"
#include "db/statement.hpp"
#include "io/clock.hpp"

#include <howdah/routine.hpp>
#include <howdah/task.hpp>

#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace howdah::host {

/// Takes a job's results as they arrive.
class RowSink {
public:
    /// Some or all of a step's rows; `last` marks its end. False stops the job.
    virtual bool take(std::size_t step, PGresult* result, bool last) = 0;
    virtual void notice(const ServerMessage& /*message*/) {}
    /// Forgets everything, so that the job can run again. False if some of it has been passed on.
    virtual bool restart() = 0;
    /// Whether it wants a row that is this large already, and not all in. False stops the job.
    virtual bool awaits(std::size_t /*step*/, std::size_t /*bytes*/) { return true; }
    /// Whether drain() should be awaited before it is given more.
    virtual bool full() const { return false; }
    /// False if nobody is left to take the output.
    virtual Task<bool> drain() { co_return true; }

protected:
    ~RowSink() = default;
};

/// How a job ended.
struct Ending {
    enum class Kind {
        done,
        /// See `error`.
        failed,
        /// The sink stopped it.
        refused,
        timedOut,
        abandoned,
        /// Too many calls are waiting.
        busy,
        /// There is no connection to be had.
        unavailable,
        /// The connection broke.
        lost,
    };
    enum class Effect { none, committed, unknown };

    Kind kind = Kind::done;
    Effect effect = Effect::none;
    ServerMessage error;
    /// The step that `error` belongs to, if any.
    std::optional<std::size_t> step;
    bool guardFailed = false;
};

/// What the executor runs: statements that form one transaction.
struct Job {
    Job(RowSink& results, Clock::time_point due) : sink(results), deadline(due) {}

    RowSink& sink;
    Clock::time_point deadline;
    const GiveUpTime* giveUp = nullptr;
    /// Otherwise only a server that is stopping gives it up.
    bool heedsHangUp = true;
    /// Its client is slowed down by other means, so overload is no reason to refuse it.
    bool patient = false;
    std::stop_token stop;
    /// If set, it breaks the connection to the client.
    const std::function<void()>* dropClient = nullptr;
    Clock::time_point waitsForClientSince = never;

    std::vector<Command> steps;
    Transaction transaction = Transaction::readOnly;
    /// Its index among the databases.
    std::size_t database = 0;
    bool mayUseReplica = false;
    /// The sink gets each step's description, and nothing runs.
    bool describeOnly = false;
    /// Instead of a plain BEGIN.
    const Statement* begin = nullptr;
    /// If set, it runs before the steps, and fails if they should not.
    const Statement* guard = nullptr;
    /// Names and values in turn, set for this job alone.
    std::vector<std::string> settings;
    /// The role among the settings, if any. PostgreSQL checks some rights when it prepares, so each role has its own.
    std::string_view role;
    /// Null for a job that never shares a connection.
    Reputation* reputation = nullptr;

    Ending ending;

    /// Why the job should not go on, if so.
    std::optional<Ending::Kind> overdue(Clock::time_point now) const {
        const auto givenUp = giveUp != nullptr ? giveUp->load(std::memory_order_relaxed) : never;
        if ((heedsHangUp ? now : atShutdown) >= givenUp || stop.stop_requested()) return Ending::Kind::abandoned;
        if (now >= deadline) return Ending::Kind::timedOut;
        return std::nullopt;
    }
};

}  // namespace howdah::host
