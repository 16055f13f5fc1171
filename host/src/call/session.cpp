#include "call/session.hpp"

#include "call/binder.hpp"
#include "call/context.hpp"
#include "call/errors.hpp"

#include <howdah/settings.hpp>

#include <fmt/format.h>

namespace howdah::host {
namespace {

void nameUnreadableParameter(Error& error, const Call& call, const Ending& ending) {
    const auto number = unreadableParameter(ending.error);
    if (!number || !ending.step) return;
    std::vector<std::string> names;
    for (const auto index : call.routine.plan->parametersAt(*ending.step, *number, call.values)) {
        names.push_back(enquote(nameOf(call, index), '"'));
        const auto& labels = call.routine.parameters[index].type->labels;
        if (!labels.empty()) error.fix = fmt::format("Use one of: {}.", fmt::join(labels, ", "));
    }
    error.cause = fmt::format("Parameter {} is not valid: {}", fmt::join(names, " or "), error.cause);
}

}  // namespace

Task<Failure> CallSession::identify() {
    co_return std::nullopt;
}

Failure CallSession::authorize(const Routine& routine) const {
    if (visit_.origin == SitePolicy::Origin::foreign && !routine.readOnly()) {
        return Error{.status = 403,
                     .cause = "A page of another site may not make this call.",
                     .fix = "The operator can add the site to [server] allowed_origins."};
    }
    if (routine.access.anonymous) return std::nullopt;
    return Error{.status = 401, .cause = "Sign in to make this call.", .headers = {{"WWW-Authenticate", "Bearer"}}};
}

Task<Failure> CallSession::admit(const Routine& routine) {
    co_return authorize(routine);
}

Task<Failure> CallSession::keepCallable(std::vector<const Routine*>& routines) {
    std::erase_if(routines, [&](const Routine* routine) { return authorize(*routine).has_value(); });
    co_return std::nullopt;
}

Task<Outcome> CallSession::execute(Call& call) {
    const Routine& routine = call.routine;
    const Plan& plan = *routine.plan;
    Outcome outcome;
    outcome.failure = authorize(routine);
    if (!outcome.failure) outcome.failure = bindArguments(call);
    if (outcome.failure) co_return outcome;
    fillServerParameters(call, visit_.request);

    ResultWriter writer(call);
    Plan::Storage storage;
    Job job(writer, Clock::now() + routine.timeout);
    job.steps = plan.commands(call.values, storage);
    job.transaction = routine.transaction;
    job.begin = plan.begin();
    job.settings = settingsFor(call, visit_.request);
    if (call.cancelOnDisconnect) job.giveUp = &visit_.giveUp;
    if (plan.policy().bufferRows == 0) job.reputation = &plan.reputation();
    co_await services_.executor.run(job);

    if (job.ending.kind == Ending::Kind::done) {
        outcome.kind = writer.finish();
        outcome.bypassed = plan.bypassed(call.values);
    } else {
        outcome.failure = co_await explain(call, job, writer);
    }
    co_return outcome;
}

Task<Error> CallSession::explain(const Call& call, const Job& job, ResultWriter& writer) {
    const Ending& ending = job.ending;
    const bool shapeChanged = writer.refusal() == ResultWriter::Refusal::shapeChanged;
    const bool suspect = shapeChanged || (ending.kind == Ending::Kind::failed && suggestsChangedSchema(ending.error));
    if (suspect && ending.effect == Ending::Effect::none) {
        co_await services_.watcher.catchUp();
        if (services_.watcher.current().get() != &snapshot_) {
            Error error = unavailable("The routine changed during the call, which had no effect.");
            error.outdated = true;
            co_return error;
        }
    }

    Error error;
    if (ending.kind != Ending::Kind::refused) {
        const Audience audience{call.routine.place, call.routine.plan->policy().errors};
        error = errorFor(ending, audience);
        nameUnreadableParameter(error, call, ending);
        if (error.status < 500) error.warnings = writer.takeWarnings();
        co_return error;
    }
    if (shapeChanged) {
        error = internalError(call.routine.place, "its result does not have the columns that it was declared with.");
    } else {
        error.status = 400;
        error.cause = fmt::format("The result is larger than the cap of {}.", formatSize(call.maxResultSize));
        error.fix = "Ask for fewer rows or columns, as with a filter or a LIMIT.";
    }
    noteEffect(error, ending.effect);
    co_return error;
}

}  // namespace howdah::host
