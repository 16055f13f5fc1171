#include "db/framing.hpp"

#include "db/target.hpp"

#include <fmt/format.h>

#include <array>

namespace howdah::host::framing {
namespace {

using Part = Connection::Tag::Part;

constexpr Clock::duration tidyLimit = 1s;
constexpr std::size_t mostSettings = 24;

std::vector<Statement> settingStatements(bool local) {
    std::vector<Statement> statements;
    std::string sql = "select";
    for (std::size_t i = 0; i < mostSettings; ++i) {
        sql += fmt::format("{} pg_catalog.set_config(${}, ${}, {})", i == 0 ? "" : ",", 2 * i + 1, 2 * i + 2, local);
        statements.emplace_back(sql);
    }
    return statements;
}

}  // namespace

void begin(Connection& connection, const Job& job, std::size_t index, bool chained) {
    static const Statement plain("begin");
    static const Statement readOnly("begin read only");
    static const Statement chain("rollback and chain");
    const Statement& usual = job.transaction == Transaction::readOnly ? (chained ? chain : readOnly) : plain;
    connection.send(job.begin != nullptr ? *job.begin : usual, {Part::begin, index});
}

void prelude(Connection& connection, const Job& job, std::size_t index) {
    static const auto local = settingStatements(true);
    static const auto sessionWide = settingStatements(false);
    static const Statement pinning(Target::pinningSql());
    if (connection.life() == Connection::Life::viaPooler) connection.send(pinning, {Part::settings, index});
    if (job.guard != nullptr) connection.send(*job.guard, {Part::guard, index});
    if (job.settings.empty()) return;
    std::vector<const char*> values;
    values.reserve(job.settings.size());
    for (const auto& text : job.settings) values.push_back(text.c_str());
    // Local settings would end at the statement's first COMMIT.
    const auto& statements = job.transaction == Transaction::own ? sessionWide : local;
    connection.send(statements.at(values.size() / 2 - 1), {Part::settings, index}, values);
}

void sendSteps(Connection& connection, const Job& job, std::size_t index, bool rowByRow) {
    for (std::size_t step = 0; step < job.steps.size(); ++step) {
        const Command& command = job.steps[step];
        if (job.describeOnly) {
            connection.describe(*command.statement, {Part::step, index, step});
        } else {
            connection.send(*command.statement, {Part::step, index, step, rowByRow}, command.values, job.role);
        }
    }
}

void commit(Connection& connection) {
    static const Statement statement("commit");
    connection.send(statement, {Part::commit});
}

void rollBack(Connection& connection) {
    static const Statement statement("rollback");
    connection.send(statement, {Part::tidy});
}

void reset(Connection& connection, Transaction transaction) {
    // DISCARD ALL, but for the prepared statements and their plans.
    static const std::array afterWrite{
        Statement("set session authorization default"),
        Statement("reset all"),
        Statement("close all"),
        Statement("unlisten *"),
        Statement("discard temp"),
        Statement("discard sequences"),
    };
    // The one thing that outlives a ROLLBACK.
    static const Statement unlock("select pg_catalog.pg_advisory_unlock_all()");

    if (connection.life() == Connection::Life::singleUse) return;
    if (transaction != Transaction::readOnly) {
        for (const auto& statement : afterWrite) connection.send(statement, {Part::tidy});
    }
    connection.send(unlock, {Part::tidy});
}

Task<> settleCancels(Connection& connection) {
    const auto deadline = Clock::now() + tidyLimit;
    while (connection.cancelling() && Clock::now() < deadline) co_await sleepFor(1ms);
    if (connection.cancelling()) connection.retire();
}

Task<> tidy(Connection& connection, Transaction transaction) {
    connection.sendNoticesTo(nullptr);
    if (connection.pending() || connection.broken()) co_return;
    co_await settleCancels(connection);
    if (connection.life() == Connection::Life::singleUse && !connection.inTransaction()) co_return;
    if (connection.inTransaction()) rollBack(connection);
    reset(connection, transaction);
    connection.sync();
    const bool tidied = co_await connection.discardReplies(tidyLimit);
    if (!tidied) connection.retire();
}

void recordError(Connection& connection, const Connection::Reply& reply, Ending& ending) {
    ending.error = ServerMessage(reply.result.get());
    if (reply.tag.part == Part::step) ending.step = reply.tag.step;
    ending.guardFailed = reply.tag.part == Part::guard;
    // A routine has dropped our prepared statements. Nothing ran, so a new connection may try again.
    const bool deallocated = ending.error.sqlState == "26000" && ending.error.context.empty() &&
                             connection.life() == Connection::Life::pooled;
    // A plan whose result has changed stays broken.
    if (deallocated || ending.error.sqlState == "0A000") connection.retire();
    ending.kind = deallocated || connection.broken() ? Ending::Kind::lost : Ending::Kind::failed;
}

}  // namespace howdah::host::framing
