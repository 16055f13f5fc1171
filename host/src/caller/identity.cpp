// Establishing who the caller is. What they may do is in access.cpp, and where their calls run in placement.cpp.
#include "caller/identity.hpp"

#include "auth/passwords.hpp"
#include "auth/verdict.hpp"
#include "caller/challenge.hpp"
#include "errors/errors.hpp"

namespace howdah::host {
namespace {

using Kind = Credentials::Kind;

constexpr Clock::duration commandLimit = 10s;

std::string nameOnly(const std::string& user) {
    std::string claims;
    json::Writer(claims).beginObject().key("user_id").string(user).key("user_name").string(user).endObject();
    return claims;
}

Caller callerNamed(const std::string& role, Caller::Kind kind) {
    return {.kind = kind, .id = role, .name = role, .claims = nameOnly(role)};
}

}  // namespace

Error Identity::onlyLogins() {
    return {.status = 401,
            .cause = "Sign in with a PostgreSQL user name and password.",
            .headers = {basicChallenge("howdah")}};
}

Error Identity::unauthorized(Error error, std::string_view tokenError) const {
    error.status = 401;
    return challenged(std::move(error), services_.gate.authority.settings, visit_, tokenError);
}

void Identity::forget() {
    establishedFor_.reset();
    admitted_ = nullptr;
    caller_ = {};
    bearer_.reset();
    elsewhere_.clear();
    login_.reset();
    loginTurn_.reset();
    roleTurn_.reset();
    rolesLoaded_ = false;
    failure_.reset();
}

Task<Failure> Identity::establish(const BasicAuth* ownUsers) {
    if (establishedFor_ == ownUsers) co_return failure_;
    forget();
    establishedFor_ = ownUsers;

    const Kind kind = credentials_.kind;
    if (visit_.local) {
        // A login can run any SQL, which takes the operator's leave for a superuser.
        const bool mayLogIn = !snapshot_.superuser || services_.gate.authority.settings.allowSuperusers;
        caller_ = callerNamed(snapshot_.role, mayLogIn ? Caller::Kind::databaseLogin : Caller::Kind::user);
    } else if (credentials_.ambient() && visit_.origin != SitePolicy::Origin::trusted) {
        failure_ = crossSite();
    } else if (services_.databases.direct().catalogOnly() && (kind != Kind::basic || ownUsers != nullptr)) {
        failure_ = onlyLogins();
    } else if (ownUsers != nullptr) {
        failure_ = co_await checkOwnUsers(*ownUsers);
    } else if (kind == Kind::bearer || kind == Kind::cookie) {
        bearer_ = services_.gate.recall(credentials_.token);
        if (!bearer_) failure_ = co_await checkToken();
        // A browser keeps sending a cookie that has run out, which must not bar it from what is open to all.
        if (kind == Kind::cookie) failure_.reset();
    } else if (kind == Kind::basic) {
        failure_ = co_await checkLogin();
    } else if (kind == Kind::unreadable) {
        failure_ = unauthorized({.cause = "The Authorization header is neither Basic credentials nor a Bearer token."});
    }
    co_return failure_;
}

Task<Failure> Identity::checkToken() {
    try {
        bearer_ = co_await services_.gate.check(credentials_.token);
        co_return bearer_ ? Failure() : unavailable("The keys of the token's issuer cannot be fetched.");
    } catch (const TokenRefused& refused) {
        Error error{.status = 403, .cause = std::string("The token does not count. ") + refused.what()};
        if (refused.kind == TokenRefused::Kind::invalid) error = unauthorized(error, "invalid_token");
        if (refused.kind == TokenRefused::Kind::lacksScope)
            error = lacksScope(error.cause, services_.gate.authority.settings, visit_);
        co_return error;
    }
}

Task<Failure> Identity::checkLogin() {
    Gate& gate = services_.gate;
    const AuthSettings& settings = gate.authority.settings;
    if (!settings.databaseLogins) co_return unauthorized({.cause = "This server does not take PostgreSQL logins."});
    const Throttle::Attempt attempt{visit_.address, credentials_.user, TextHash()(credentials_.password)};
    roleShare_ = gate.shareOf(credentials_.user);
    Failure failure = co_await gate.awaitTurn(attempt, *roleShare_, roleTurn_);
    if (!failure) failure = co_await gate.awaitLogin(loginTurn_);
    if (failure) co_return failure;

    failure = co_await connect(services_.databases.directIndex(), login_);
    if (failure) {
        loginTurn_.reset();
        roleTurn_.reset();
        if (failure->status != 401) co_return failure;
        gate.authority.throttle.failed(attempt, Clock::now());
        co_return unauthorized(*failure);
    }
    gate.authority.throttle.succeeded(attempt);
    caller_ = callerNamed(credentials_.user, Caller::Kind::databaseLogin);
    co_return std::nullopt;
}

Task<Failure> Identity::checkOwnUsers(const BasicAuth& basic) {
    Error refusal{.status = 401, .cause = "Sign in with a user name and password that this endpoint knows."};
    refusal.headers.push_back(basicChallenge(basic.realm));
    if (credentials_.kind != Kind::basic || credentials_.password.empty()) co_return refusal;
    Gate& gate = services_.gate;
    const Throttle::Attempt attempt{visit_.address, credentials_.user, TextHash()(credentials_.password)};
    Semaphore::Turn turn;
    Failure failure = co_await gate.awaitTurn(attempt, gate.passwordChecks, turn);
    if (failure) co_return failure;

    const auto user = basic.hashes.find(credentials_.user);
    bool admitted = false;
    const std::function<void()> compare = [&] {
        admitted = matchesHash(credentials_.password, user != basic.hashes.end() ? Literal(user->second) : Literal());
    };
    if (!basic.hashes.empty()) failure = co_await gate.hash(compare);
    if (failure) co_return failure;

    auto claims = nameOnly(credentials_.user);
    if (basic.command) {
        const auto path = excerpt(visit_.request.path);
        const char* matched = basic.hashes.empty() ? nullptr : (admitted ? "t" : "f");
        const RowFormat format(basic.command->result, true);
        Rows rows(1);
        rows.accepts = [&](const PGresult* result) { return format.matches(result); };
        Job job(rows, Clock::now() + commandLimit);
        job.transaction = Transaction::readWrite;
        job.database = basic.command->database;
        job.steps.push_back(
            {&basic.command->statement,
             {credentials_.user.c_str(), credentials_.password.c_str(), matched, basic.realm.c_str(), path.c_str()}});
        co_await run(job);
        if (job.ending.kind != Ending::Kind::done)
            co_return errorFor(job.ending, {.place = "@basic_auth_command", .sensitive = true});
        rows.values.resize(1);
        const Verdict verdict(basic.command->result.columns, rows.values.front());
        admitted = verdict.status == 200;
        if (!admitted) refusal.status = verdict.status;
        claims = verdict.claims;
    }
    if (!admitted) {
        gate.authority.throttle.failed(attempt, Clock::now());
        co_return refusal;
    }
    gate.authority.throttle.succeeded(attempt);
    try {
        caller_ = basic.command ? callerFrom(claims, gate.authority.settings)
                                : callerNamed(credentials_.user, Caller::Kind::user);
        if (!caller_.name) caller_.name = credentials_.user;
    } catch (const TokenRefused& refused) {
        failure = Error{.status = 403, .cause = std::string("The sign-in does not count. ") + refused.what()};
    }
    co_return failure;
}

}  // namespace howdah::host
