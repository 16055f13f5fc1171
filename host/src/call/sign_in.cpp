// `@login` and `@logout`: the calls that start and end a caller's session.
#include "call/session.hpp"

#include "auth/passwords.hpp"
#include "auth/verdict.hpp"
#include "errors/errors.hpp"

namespace howdah::host {
namespace {

/// Browsers drop a larger cookie without a word.
constexpr std::size_t largestCookie = 4000;

/// Who the caller says they are: the first thing that they sent, other than the password.
std::string claimedName(const Call& call) {
    for (std::size_t i = 0; i < call.values.size(); ++i) {
        const Parameter& parameter = call.routine.parameters[i];
        if (parameter.fromRequest() && !mayBePassword(parameter) && call.values[i])
            return lower(call.values[i]->value_or(""));
    }
    return {};
}

std::size_t digestOf(const Call& call) {
    std::string sent;
    for (const auto& value : call.values) sent.append(value.value_or(Literal()).value_or("")).push_back('\0');
    return TextHash()(sent);
}

Outcome welcome(Call& call, const Verdict& verdict, const AuthSettings& settings, bool secure) {
    const auto scheme = lower(verdict.scheme.value_or(settings.loginGivesCookie ? "cookie" : "bearer"));
    const auto token = mint(verdict.claims, settings, std::time(nullptr));
    Outcome outcome{.headers = {{"Cache-Control", "no-store"}}};
    if (scheme == "bearer" || scheme == "jwt" || scheme == "token") {
        json::Writer out(call.output);
        out.beginObject().key("accessToken").string(token).key("tokenType").string("Bearer");
        out.key("expiresIn").number(settings.loginLifetime.count()).endObject();
        outcome.mediaType = "application/json";
    } else if ((scheme == "cookie" || scheme == "cookies") && token.size() <= largestCookie) {
        call.output += verdict.body.value_or("");
        outcome.headers.push_back(sessionCookie(token, settings.loginLifetime.count(), secure));
        outcome.mediaType = "text/plain; charset=utf-8";
    } else {
        outcome.failure =
            internalError(call.routine.place, "its scheme must be bearer, or cookie with claims that fit in one.");
    }
    return outcome;
}

}  // namespace

Task<Outcome> CallSession::signIn(Call& call) {
    Gate& gate = services_.gate;
    const Plan& plan = *call.routine.plan;
    const Throttle::Attempt attempt{visit_.address, claimedName(call), digestOf(call)};
    Outcome outcome;
    Semaphore::Turn turn;
    outcome.failure = co_await gate.awaitTurn(attempt, gate.passwordChecks, turn);
    if (outcome.failure) co_return outcome;

    Rows rows(1);
    rows.accepts = [&](const PGresult* result) { return plan.format(0).matches(result); };
    Plan::Storage storage;
    Job job(rows, Clock::now() + call.routine.timeout);
    addSteps(job, call, storage);
    co_await identity_.run(job);
    if (job.ending.kind != Ending::Kind::done) {
        // A routine may refuse by raising an error.
        if (job.ending.error.raised) gate.authority.throttle.failed(attempt, Clock::now());
        outcome.failure = co_await explain(call, job.ending, job.ending.kind == Ending::Kind::refused);
        co_return outcome;
    }

    rows.values.resize(1);
    Verdict verdict(call.routine.steps.front().result.columns, rows.values.front());
    if (verdict.needsPassword) {
        const auto password = call.values[*plan.policy().passwordParameter].value_or(Literal()).value_or("");
        const std::function<void()> compare = [&] {
            if (!matchesHash(password, verdict.hash)) verdict = Verdict({}, {});
        };
        outcome.failure = co_await gate.hash(compare);
        if (outcome.failure) co_return outcome;
    }
    if (verdict.status != 200) {
        gate.authority.throttle.failed(attempt, Clock::now());
        outcome.failure = Error{.status = verdict.status, .cause = verdict.body.value_or("The sign-in was refused.")};
        if (verdict.status == 401) outcome.failure->headers.push_back({"WWW-Authenticate", R"(Bearer realm="howdah")"});
        co_return outcome;
    }
    gate.authority.throttle.succeeded(attempt);
    co_return welcome(call, verdict, gate.authority.settings, visit_.secure);
}

void CallSession::signOut(Outcome& outcome) {
    outcome.headers.push_back(sessionCookie({}, 0, visit_.secure));
    const auto& bearer = identity_.bearer();
    if (bearer != nullptr && !services_.gate.authority.revocations.add(*bearer)) {
        outcome.failure = unavailable("The token is still valid, as too many have been signed out.");
    }
}

}  // namespace howdah::host
