#pragma once

#include <howdah/caller.hpp>
#include <howdah/error.hpp>
#include <howdah/routine.hpp>
#include <howdah/task.hpp>

#include <functional>
#include <limits>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace howdah {

struct Argument {
    enum class Form {
        /// Valid JSON text, which must outlive the call.
        json,
        /// As in a URL. For an array, each argument of that name is one element.
        text,
        /// As in a request's body: bytes for bytea, and text for the rest.
        bytes,
    };

    std::string name;
    Form form = Form::json;
    /// The value of a json or bytes argument.
    std::string_view view;
    /// The value of a text argument.
    Literal text;
};

/// What a routine has raised short of an error.
struct Notice {
    /// DEBUG, LOG, INFO, NOTICE or WARNING.
    std::string severity;
    std::string text;
    std::string detail;
    std::string hint;
    std::string sqlState;
    /// It comes from RAISE, so an author wrote it.
    bool raised = false;
};

/// Hears a statement's notices while it runs. If the statement is run again, so are they.
class NoticeListener {
public:
    /// False abandons the call.
    virtual Task<bool> hear(std::span<const Notice> notices) = 0;

protected:
    ~NoticeListener() = default;
};

/// How a surface wants a statement to be run.
struct Conduct {
    /// Stop it if the client hangs up.
    bool cancelOnDisconnect = true;
    /// A stop request, from any thread, cancels it.
    std::stop_token stop;
    /// It is stopped if it would hold more of its result than this.
    std::size_t maxResultSize = std::numeric_limits<std::size_t>::max();
    NoticeListener* listener = nullptr;
};

/// One call of one routine, from whichever surface. It lives in the coroutine that awaits it.
struct Call {
    Call(const Routine& called, std::string& result) : routine(called), output(result) {}

    /// What this call's surface calls a parameter.
    const std::string& nameOf(std::size_t parameter) const {
        return parameterNames.empty() ? routine.parameters[parameter].name : parameterNames[parameter];
    }

    const Routine& routine;
    std::vector<Argument> arguments;
    /// The surface's own name for each parameter, where it cannot use Parameter::name.
    std::span<const std::string> parameterNames;
    /// Write Content::text and Content::bytes as they are, rather than as JSON.
    bool plain = false;
    /// It must see the latest rows, so it runs on no replica.
    bool fresh = false;
    Conduct conduct;
    /// Up to eight PostgreSQL settings for this call alone: names and values in turn.
    std::vector<std::string> settings;
    /// A SQLSTATE that the routine raises to tell the surface something. Its error comes back whole, and is not logged.
    std::string_view signal;

    /// The result is appended to this. After a failure, what was appended means nothing.
    std::string& output;
    /// If set, it is awaited whenever `output` has grown large, and must send and empty it. False abandons the call.
    /// The end of a result is never drained: it is in `output` once the call has succeeded.
    std::function<Task<bool>()> drain;

    /// Set by the host before any output: each parameter's value, unless it was left to its SQL default.
    std::vector<std::optional<Literal>> values;
};

struct Outcome {
    enum class Kind {
        written,
        /// The result is NULL, or `@single` found no row. Nothing was written.
        null,
    };

    Failure failure;
    Kind kind = Kind::written;
    /// A STRICT function was given NULL, so PostgreSQL answered without running it.
    bool bypassed = false;
    /// It failed in the database, is known to have had no effect, and none of its output has been drained.
    bool repeatable = false;
    /// If it is set, it differs whenever the result does.
    std::string digest;
    /// Only a routine that is Access::httpOnly has these: a cookie, and the type of what was written in place of
    /// its result.
    std::vector<Header> headers;
    std::string_view mediaType;
};

/// One statement that is not a routine. It runs with the timeout of a routine that states none.
struct Query {
    std::string sql;
    /// For $1, $2 and so on.
    std::vector<Literal> values;
    Transaction transaction = Transaction::readOnly;
    Conduct conduct;
    /// Run it with the pool's rights rather than on the caller's own connection. Never for a caller's own SQL.
    bool asServer = false;

    /// Set by the host: a JSON array of objects, with SQL's own names as keys. Empty if there are no columns.
    std::string rows;
    /// Such as `UPDATE 3`.
    std::string commandTag;
    /// The first hundred.
    std::vector<Notice> notices;
};

/// One request's way to the database: the only call path, so that no surface can skip a check.
/// Thread: the request's event loop. Lifetime: the request. One operation at a time.
class Session {
public:
    /// Checks the request's credentials, once. Having none is no failure.
    virtual Task<Failure> identify() = 0;
    /// Anonymous until identify() or admit() has succeeded.
    virtual const Caller& caller() const = 0;
    /// The 401 that tells an anonymous caller how to sign in.
    virtual Error challenge() const = 0;
    /// Whether that points to an OAuth issuer, so that a client can act on it by itself.
    virtual bool offersOAuth() const = 0;
    /// Identifies the caller and applies the routine's access rule. Use it to refuse before reading arguments.
    virtual Task<Failure> admit(const Routine& routine) = 0;
    /// Fills in the roles of a PostgreSQL login, which are otherwise read only where a rule needs them.
    virtual Task<Failure> loadRoles() = 0;
    /// Identifies the caller and removes the routines that the access rules or PostgreSQL would refuse.
    virtual Task<Failure> keepCallable(std::vector<const Routine*>& routines) = 0;
    /// Whether the arguments have the right names and shapes, for a caller who has been admitted. Nothing runs.
    virtual Failure check(Call& call) const = 0;
    /// Admits, binds and runs. Success means that any write has committed.
    /// A write is sent again only if it is known to have rolled back.
    virtual Task<Outcome> execute(Call& call) = 0;
    /// Only for a caller with a PostgreSQL login, unless it runs as the server.
    virtual Task<Failure> query(Query& query) = 0;
    /// Tells the observers of a call that has not gone through execute(). `name` must not be a caller's invention.
    virtual void record(std::string_view name, std::chrono::steady_clock::time_point started,
                        const Failure& failure) = 0;
    /// Before a long wait: lets go of the caller's own connection. The credentials are checked anew at the next use.
    virtual void rest() = 0;
    /// Whether what this role owns counts.
    virtual Task<bool> trusts(Oid owner) = 0;

protected:
    ~Session() = default;
};

}  // namespace howdah
