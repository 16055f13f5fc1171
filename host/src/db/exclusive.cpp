#include "db/exclusive.hpp"

#include "db/framing.hpp"

#include <algorithm>

namespace howdah::host {
namespace {

using Part = Connection::Tag::Part;
using Kind = Ending::Kind;
using Effect = Ending::Effect;

/// A cancel that arrives between two statements does nothing, so it is repeated.
constexpr Clock::duration cancelInterval = 200ms;
/// A statement that outlasts its cancels by this much loses its connection.
constexpr Clock::duration cancelLimit = 1s;

class ExclusiveRun {
public:
    ExclusiveRun(Connection& connection, Job& job) : connection_(connection), job_(job), ending_(job.ending) {}

    Task<> run() {
        // A caller's own connection may have been spent by an earlier call of the same request.
        if (connection_.broken() || connection_.pending()) {
            ending_.kind = Kind::lost;
            co_return;
        }
        connection_.sendNoticesTo(&job_.sink);
        if (job_.transaction == Transaction::own) {
            co_await runBare();
        } else {
            co_await runInTransaction();
        }
        connection_.sendNoticesTo(nullptr);
        settleEnding();
        if (!wasReset_) {
            co_await framing::tidy(connection_, job_.transaction);
        } else if (connection_.cancelling()) {
            co_await framing::settleCancels(connection_);
        }
    }

private:
    Task<> runInTransaction() {
        const bool writes = job_.transaction == Transaction::readWrite;
        const bool quick = job_.reputation != nullptr && job_.reputation->quick();
        const bool holdCommit = writes && (!quick || !columnsVerified());
        framing::begin(connection_, job_);
        framing::prelude(connection_, job_);
        framing::sendSteps(connection_, job_, 0, true);
        // COMMIT goes along only with a call that is known to be quick and to have the right columns.
        // Without it, any failure is a known rollback, and a call that is given up commits nothing.
        if (holdCommit) {
            co_await roundTrip();
            stopIfOverdue(Clock::now());
            if (!healthy()) co_return;
            for (const auto& step : job_.steps) connection_.markVerified(*step.statement, job_.role);
        }
        if (writes) {
            framing::commit(connection_);
            ending_.effect = Effect::unknown;
        } else {
            framing::rollBack(connection_);
        }
        framing::reset(connection_, job_.transaction);
        co_await roundTrip();
        wasReset_ = !sawError_;
    }

    Task<> runBare() {
        // The prelude needs a round trip of its own: if it failed, the statement would run all the same.
        if (!job_.settings.empty() || job_.guard != nullptr) {
            framing::prelude(connection_, job_);
            co_await roundTrip();
            if (!healthy()) co_return;
        }
        framing::sendSteps(connection_, job_, 0, true);
        ending_.effect = Effect::unknown;
        co_await roundTrip();
        if (!sawError_ && !cutOff_) ending_.effect = Effect::committed;
    }

    bool columnsVerified() const {
        return std::ranges::all_of(
            job_.steps, [&](const Command& step) { return connection_.verified(*step.statement, job_.role); });
    }

    bool healthy() const { return !stopped_ && !sawError_ && !cutOff_; }

    Task<> roundTrip() {
        connection_.sync();
        while (connection_.pending()) {
            const auto reply = connection_.poll();
            if (reply) take(*reply);
            if (!stopped_ && job_.sink.full()) co_await drain();
            if (reply || !connection_.pending()) continue;
            if (!worthWaiting()) break;
            co_await connection_.wait();
        }
        cutOff_ = connection_.pending() || connection_.broken();
    }

    void take(const Connection::Reply& reply) {
        if (reply.failed()) {
            fail(reply);
        } else if (reply.tag.part == Part::commit) {
            ending_.effect = Effect::committed;
        } else if (reply.tag.part == Part::step && stopped_ != Kind::refused && stopped_ != Kind::abandoned) {
            if (!job_.sink.take(reply.tag.step, reply.result.get(), reply.last())) stop(Kind::refused);
            complete_ = stopped_ != Kind::refused && reply.last() && reply.tag.step + 1 == job_.steps.size();
        }
    }

    void fail(const Connection::Reply& reply) {
        if (std::exchange(sawError_, true)) return;
        if (reply.tag.part == Part::tidy) {
            connection_.retire();
            return;
        }
        framing::recordError(connection_, reply, ending_);
        // PostgreSQL's own word settles that nothing committed, unless it hung up while committing.
        const bool fromServer = !ending_.error.sqlState.empty();
        const bool inCommit = reply.tag.part == Part::commit || reply.tag.part == Part::sync;
        // A procedure that has begun to run may have committed some of its work.
        const bool mayHaveRun =
            job_.transaction == Transaction::own && (connection_.broken() || !ending_.error.context.empty());
        if (fromServer && !mayHaveRun && !(inCommit && connection_.broken()) && ending_.effect == Effect::unknown) {
            ending_.effect = Effect::none;
        }
    }

    Task<> drain() {
        job_.waitsForClientSince = Clock::now();
        const bool wanted = co_await job_.sink.drain();
        if (!wanted) stop(Kind::abandoned);
        // The client's pace has its own limit, and does not count against the statement.
        job_.deadline += Clock::now() - std::exchange(job_.waitsForClientSince, never);
    }

    bool worthWaiting() {
        const auto now = Clock::now();
        stopIfOverdue(now);
        // libpq would hold the whole row, however large, so only closing the connection stops it.
        const auto& awaited = connection_.awaited();
        if (awaited.part == Part::step && !job_.sink.awaits(awaited.step, connection_.bytesOfReply())) {
            stop(Kind::refused);
            return false;
        }
        if (!stopped_) return true;
        if (now >= nextCancel_) {
            connection_.cancel();
            nextCancel_ = now + cancelInterval;
        }
        return now < stoppedAt_ + cancelLimit;
    }

    void stopIfOverdue(Clock::time_point now) {
        if (const auto why = job_.overdue(now); why && !stopped_) stop(*why);
    }

    void stop(Kind why) {
        if (!stopped_) stoppedAt_ = Clock::now();
        connection_.sendNoticesTo(nullptr);
        stopped_ = why;
    }

    void settleEnding() {
        const bool durable = job_.transaction == Transaction::readOnly || ending_.effect == Effect::committed;
        // A call that finished before its cancel arrived has succeeded, and must say so.
        if (complete_ && durable) {
            ending_.kind = Kind::done;
        } else if (stopped_) {
            ending_.kind = *stopped_;
        } else if (ending_.kind == Kind::done) {
            ending_.kind = Kind::lost;
        }
    }

    Connection& connection_;
    Job& job_;
    Ending& ending_;
    std::optional<Kind> stopped_;
    Clock::time_point stoppedAt_;
    Clock::time_point nextCancel_;
    bool complete_ = false;
    bool sawError_ = false;
    bool cutOff_ = false;
    bool wasReset_ = false;
};

}  // namespace

Task<> runExclusively(Connection& connection, Job& job) {
    ExclusiveRun run(connection, job);
    co_await run.run();
}

}  // namespace howdah::host
