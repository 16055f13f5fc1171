#include "call/session.hpp"

#include "auth/passwords.hpp"
#include "call/binder.hpp"
#include "call/context.hpp"
#include "errors/errors.hpp"

#include <fmt/format.h>

namespace howdah::host {
namespace {

using Refusal = ResultWriter::Refusal;

void nameUnreadableParameter(Error& error, const Call& call, const Ending& ending) {
    const auto number = unreadableParameter(ending.error);
    if (!number || !ending.step) return;
    std::vector<std::string> names;
    for (const auto index : call.routine.plan->parametersAt(*ending.step, *number, call.values)) {
        const Parameter& parameter = call.routine.parameters[index];
        if (!parameter.fromRequest()) {
            // PostgreSQL's message quotes the value, which the caller did not send and may not be meant to see.
            error = internalError(call.routine.place,
                                  "the value that the server gave " + parameter.sqlName + " does not fit its type.");
            return;
        }
        names.push_back(enquote(call.nameOf(index), '"'));
        if (!parameter.type->labels.empty())
            error.fix = fmt::format("Use one of: {}.", fmt::join(parameter.type->labels, ", "));
    }
    error.cause = fmt::format("Parameter {} is not valid: {}", fmt::join(names, " or "), error.cause);
}

/// A procedure may have committed some of its work, whatever its error says.
bool isRepeatable(const Job& job) {
    const auto kind = job.ending.kind;
    return (kind == Ending::Kind::failed || kind == Ending::Kind::unavailable || kind == Ending::Kind::lost) &&
           job.ending.effect == Ending::Effect::none && job.transaction != Transaction::own;
}

}  // namespace

class CallSession::Chain final : public Passage {
public:
    Chain(CallSession& session, Call& call, std::size_t position)
        : session_(session), call_(call), position_(position) {}

    Task<Outcome> proceed() override {
        const auto& interceptors = call_.routine.plan->interceptors();
        if (position_ == interceptors.size()) return session_.run(call_);
        if (!next_) next_ = std::make_unique<Chain>(session_, call_, position_ + 1);
        return interceptors[position_]->intercept(call_, *next_);
    }

    const Caller& caller() const override { return session_.caller(); }
    std::string_view address() const override { return session_.visit_.address; }
    const Request& request() const override { return session_.visit_.request; }
    std::vector<std::string> surroundings() const override {
        auto texts = settingsFor(call_, caller(), session_.visit_);
        if (!caller().databaseRole.empty()) texts.push_back(caller().databaseRole);
        return texts;
    }

private:
    CallSession& session_;
    Call& call_;
    std::size_t position_;
    std::unique_ptr<Chain> next_;
};

Task<Outcome> CallSession::execute(Call& call) {
    const auto started = Clock::now();
    Outcome outcome;
    if (!identity_.admitted(call.routine)) outcome.failure = co_await identity_.admit(call.routine);
    if (outcome.failure) co_return outcome;
    if (rested_) outcome.failure = checkStillServed(call.routine);
    if (!outcome.failure) outcome.failure = bindArguments(call);
    derived_ = false;
    if (!outcome.failure) {
        fillServerParameters(call, caller(), visit_);
        Chain chain(*this, call, 0);
        outcome = co_await chain.proceed();
    }
    const bool signalled = outcome.failure && !call.signal.empty() && outcome.failure->sqlState == call.signal;
    if (!signalled) record(call.routine.place, started, outcome.failure);
    co_return outcome;
}

void CallSession::rest() {
    identity_.forget();
    rested_ = true;
}

Failure CallSession::checkStillServed(const Routine& routine) const {
    const auto current = services_.watcher.current();
    const auto& routines = current->catalog.routines;
    const auto same = std::ranges::lower_bound(routines, routine.place, {}, &Routine::place);
    if (same != routines.end() && (*same)->place == routine.place &&
        (*same)->accessFingerprint() == routine.accessFingerprint())
        return std::nullopt;
    return unavailable("Who may make this call has changed meanwhile. Nothing was run.");
}

Failure CallSession::check(Call& call) const {
    return bindArguments(call);
}

Task<Outcome> CallSession::run(Call& call) {
    const Plan& plan = *call.routine.plan;
    const Policy& policy = plan.policy();
    Outcome outcome;
    // Their queries commit by themselves, so a retry must not run them again.
    if (!policy.derivations.empty() && !derived_) outcome.failure = co_await derive(call);
    derived_ = !outcome.failure;
    if (outcome.failure) co_return outcome;
    if (policy.login) co_return co_await signIn(call);

    ResultWriter writer(call);
    Plan::Storage storage;
    Job job(writer, Clock::now() + call.routine.timeout);
    addSteps(job, call, storage);
    co_await identity_.run(job);
    if (writer.hasUnheard()) co_await writer.tellListener();

    if (job.ending.kind == Ending::Kind::done) {
        outcome.kind = writer.finish();
        outcome.bypassed = plan.bypassed(call.values);
        if (policy.logout) signOut(outcome);
    } else {
        outcome.failure = writer.explainRefusal(job.ending);
        if (!outcome.failure)
            outcome.failure = co_await explain(call, job.ending, writer.refusal() == Refusal::shapeChanged);
        outcome.repeatable = isRepeatable(job) && !outcome.failure->outdated && !writer.drained();
        for (auto& notice : writer.takeNotices()) {
            const bool meant = notice.raised && notice.severity == "WARNING" && outcome.failure->status < 500;
            if (meant) outcome.failure->warnings.push_back(std::move(notice.text));
        }
    }
    co_return outcome;
}

void CallSession::describeJob(Job& job, const Call& call) const {
    job.transaction = call.routine.transaction;
    job.settings = settingsFor(call, caller(), visit_);
    job.database = call.routine.plan->policy().database;
    follow(call.conduct, job);
}

void CallSession::follow(const Conduct& conduct, Job& job) const {
    job.giveUp = &visit_.giveUp;
    job.heedsHangUp = conduct.cancelOnDisconnect;
    job.stop = conduct.stop;
    job.patient = visit_.local;
    if (visit_.dropClient) job.dropClient = &visit_.dropClient;
}

void CallSession::addSteps(Job& job, const Call& call, Plan::Storage& storage) const {
    const Plan& plan = *call.routine.plan;
    describeJob(job, call);
    job.steps = plan.commands(call.values, storage);
    job.begin = plan.begin();
    job.guard = plan.guard();
    job.mayUseReplica = plan.policy().replica && !call.fresh;
    if (plan.policy().bufferRows == 0) job.reputation = &plan.reputation();
}

Task<Failure> CallSession::derive(Call& call) {
    for (const auto& derivation : call.routine.plan->policy().derivations) {
        std::vector<const char*> inputs;
        for (const auto index : derivation.inputs) {
            const auto& input = call.values[index];
            inputs.push_back(input && *input ? (*input)->c_str() : nullptr);
        }
        Literal value;
        if (derivation.query) {
            Rows rows(1);
            Job job(rows, Clock::now() + call.routine.timeout);
            describeJob(job, call);
            if (job.transaction == Transaction::own) job.transaction = Transaction::readWrite;
            // A call that can end in a signal must leave nothing behind when it does.
            if (!call.signal.empty()) job.transaction = Transaction::readOnly;
            job.steps.push_back({&*derivation.query, inputs});
            co_await identity_.run(job);
            job.ending.step.reset();
            if (job.ending.kind != Ending::Kind::done) co_return co_await explain(call, job.ending, false);
            if (!rows.values.empty()) value = rows.values.front().front();
        } else if (inputs.front() != nullptr && *inputs.front() != '\0') {
            const std::function<void()> hash = [&] { value = hashPassword(inputs.front()); };
            if (Failure failure = co_await services_.gate.hash(hash)) co_return failure;
            const auto tooLong = fmt::format("Parameter \"{}\" is longer than the 511 bytes that can be hashed.",
                                             call.nameOf(derivation.inputs.front()));
            if (!value) co_return Error{.status = 400, .cause = tooLong};
        }
        call.values[derivation.parameter].emplace(std::move(value));
    }
    co_return std::nullopt;
}

Task<Error> CallSession::explain(const Call& call, const Ending& ending, bool shapeChanged) {
    if (const auto& raised = ending.error; !call.signal.empty() && raised.sqlState == call.signal) {
        co_return Error{.status = 400, .cause = raised.text, .sqlState = raised.sqlState, .detail = raised.detail};
    }
    const bool suspect = shapeChanged || ending.guardFailed ||
                         (ending.kind == Ending::Kind::failed && suggestsChangedSchema(ending.error));
    if (suspect && ending.effect == Ending::Effect::none) {
        co_await services_.watcher.catchUp();
        if (services_.watcher.current().get() != &snapshot_) {
            Error error = unavailable("The routine changed during the call, which had no effect.");
            error.outdated = true;
            co_return error;
        }
    }

    const Trace::Scope scope(visit_.trace);
    const Policy& policy = call.routine.plan->policy();
    const bool ownLogin = caller().kind == Caller::Kind::databaseLogin;
    Error error = errorFor(ending, {call.routine.place, policy.errors, ownLogin, policy.sensitive});
    // The statement was not the caller's, so a place in it would tell them nothing.
    error.position = 0;
    nameUnreadableParameter(error, call, ending);
    co_return error;
}

}  // namespace howdah::host
