// Which connection an established caller's job runs on.
#include "caller/identity.hpp"

#include "auth/database_login.hpp"
#include "db/exclusive.hpp"
#include "errors/errors.hpp"

namespace howdah::host {
namespace {

Task<> refuse(Job& job) {
    job.ending.kind = Ending::Kind::unavailable;
    co_return;
}

/// A replica can be down, behind with a migration, or in conflict with its recovery.
bool isReplicasFault(const Ending& ending) {
    if (ending.kind == Ending::Kind::unavailable || ending.kind == Ending::Kind::lost) return true;
    return ending.kind == Ending::Kind::failed &&
           (ending.guardFailed || ending.error.sqlState == "40001" || suggestsChangedSchema(ending.error));
}

}  // namespace

Task<Failure> Identity::connect(std::size_t database, std::unique_ptr<Connection>& connection) {
    const Target& target = services_.databases.all()[database];
    const auto name = database == services_.databases.directIndex() ? snapshot_.databaseName : "";
    Failure failure;
    PgConnection handle;
    const std::function<void()> open = [&] {
        if (!visit_.local) {
            failure = logIn(target, name, credentials_, services_.gate.authority.settings.allowSuperusers, handle);
            return;
        }
        try {
            handle = target.connect();
        } catch (const DatabaseError&) {
            failure = unavailable("The database cannot be reached.");
        }
    };
    co_await offLoop(open);
    const auto loop = co_await boost::asio::this_coro::executor;
    if (!failure) connection = std::make_unique<Connection>(loop, std::move(handle), Connection::Life::singleUse);
    co_return failure;
}

Task<Failure> Identity::openOwnConnection() {
    if (login_) co_return std::nullopt;
    if (Failure failure = co_await services_.gate.awaitLogin(loginTurn_)) co_return failure;
    co_return co_await connect(services_.databases.directIndex(), login_);
}

Task<> Identity::run(Job& job) {
    if (const std::string& role = caller().databaseRole; !role.empty()) {
        job.role = role;
        job.settings.insert(job.settings.end(), {"role", role});
    }
    return job.mayUseReplica ? preferReplica(job) : runOnItsDatabase(job);
}

Task<> Identity::preferReplica(Job& job) {
    if (const auto replica = services_.replicas.next(Clock::now())) {
        job.database = *replica;
        co_await runOnItsDatabase(job);
        const bool refusedLogin = job.ending.kind == Ending::Kind::failed && login_ && !elsewhere_[*replica];
        const bool silent = job.ending.kind == Ending::Kind::unavailable || job.ending.kind == Ending::Kind::timedOut;
        if (silent) services_.replicas.failed(*replica, Clock::now());
        if (!(refusedLogin || isReplicasFault(job.ending)) || !job.sink.restart()) co_return;
        job.ending = {};
        job.database = 0;
    }
    co_await runOnItsDatabase(job);
}

Task<> Identity::runOnItsDatabase(Job& job) {
    if (!login_) return runAsServer(job);
    return job.database == 0 ? runExclusively(*login_, job) : runLoginElsewhere(job);
}

Task<> Identity::runLoginElsewhere(Job& job) {
    auto& connection = elsewhere_[job.database];
    Failure failure;
    if (!connection) failure = co_await connect(job.database, connection);
    if (!failure) co_return co_await runExclusively(*connection, job);
    job.ending.kind = failure->status == 503 ? Ending::Kind::unavailable : Ending::Kind::failed;
    job.ending.error.sqlState = "42501";
    job.ending.error.text = failure->cause;
}

Task<> Identity::runAsServer(Job& job) {
    // What commits by itself needs a session, which a pooler does not give.
    const bool needsSession = job.database == 0 && job.transaction == Transaction::own;
    const auto database = needsSession ? services_.databases.directIndex() : job.database;
    return services_.databases.all()[database].catalogOnly() ? refuse(job) : services_.executors[database].run(job);
}

}  // namespace howdah::host
