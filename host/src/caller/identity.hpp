#pragma once

#include "auth/credentials.hpp"
#include "caller/services.hpp"
#include "caller/visit.hpp"
#include "db/rows.hpp"

#include <howdah/caller.hpp>

namespace howdah::host {

/// Who is behind one request, what they may call, and the connection that their calls run on.
class Identity {
public:
    Identity(Services& services, const Snapshot& snapshot, const Visit& visit)
        : services_(services), snapshot_(snapshot), visit_(visit), credentials_(visit.request) {}

    const Caller& caller() const { return bearer_ ? bearer_->caller : caller_; }
    /// Null unless the caller came with a token.
    const std::shared_ptr<const Bearer>& bearer() const { return bearer_; }

    /// Checks the credentials, unless that is done: against the routine's own users, if it has any.
    Task<Failure> establish(const BasicAuth* ownUsers = nullptr);
    /// Forgets the caller, and closes their connection.
    void forget();
    Error challenge() const { return unauthorized({.cause = "Sign in to make this call."}); }
    /// The one place where a routine's access rule is applied.
    Task<Failure> admit(const Routine& routine);
    /// Tells the observers how one of this caller's calls has ended. admit() does so for a refusal.
    void record(std::string_view name, Clock::time_point started, const Failure& failure) const;
    /// Whether admit() has let the caller in to this routine last, so that it need not be awaited again.
    bool admitted(const Routine& routine) const { return admitted_ == &routine; }
    Task<Failure> keepCallable(std::vector<const Routine*>& routines);
    /// A PostgreSQL login's roles cost a query, so they are read only where they matter.
    Task<Failure> loadRoles();

    /// A command's calls run on the pool, but its own SQL must not.
    Task<Failure> openOwnConnection();
    /// The caller's own connection has default_transaction_read_only.
    bool readsOnly() const { return login_ && login_->readOnlyByDefault(); }

    /// Runs the job as the caller: on their own connection, or on the pool with their role.
    Task<> run(Job& job);
    Task<> runAsServer(Job& job);

private:
    Task<Failure> checkToken();
    Task<Failure> checkLogin();
    Task<Failure> checkOwnUsers(const BasicAuth& basic);
    Task<Failure> connect(std::size_t database, std::unique_ptr<Connection>& connection);
    Task<> preferReplica(Job& job);
    Task<> runOnItsDatabase(Job& job);
    Task<> runLoginElsewhere(Job& job);
    Failure authorize(const Routine& routine) const;
    Task<Failure> query(const Statement& statement, const char* value, Rows& rows);
    static Error onlyLogins();
    Error unauthorized(Error error, std::string_view tokenError = {}) const;

    Services& services_;
    const Snapshot& snapshot_;
    const Visit& visit_;
    const Credentials credentials_;

    Caller caller_;
    std::shared_ptr<const Bearer> bearer_;
    std::optional<const BasicAuth*> establishedFor_;
    Failure failure_;
    const Routine* admitted_ = nullptr;
    bool rolesLoaded_ = false;
    std::shared_ptr<Semaphore> roleShare_;
    Semaphore::Turn roleTurn_;
    Semaphore::Turn loginTurn_;
    std::unique_ptr<Connection> login_;
    /// The login's connections to other databases than the main one.
    std::map<std::size_t, std::unique_ptr<Connection>> elsewhere_;
};

}  // namespace howdah::host
