#include "conversation/invocation.hpp"

#include "conversation/dialogue.hpp"
#include "conversation/reporter.hpp"

#include <fmt/format.h>

namespace howdah::mcp {
namespace {

/// Past this, a routine is taken to be asking in circles.
constexpr int mostRounds = 32;

Invoked failed(Error error) {
    return {Outcome{std::move(error)}};
}

Invoked cannotAsk(const Context& context, const std::string& missing) {
    const auto why =
        fmt::format("The call has to ask the client, which lacks the capability {}. Nothing was changed.", missing);
    if (!context.modern()) return failed({.status = 400, .cause = why});
    return {{},
            Unanswered{{Code::missingCapability, why, 400, fmt::format(R"({{"requiredCapabilities":{}}})", missing)}}};
}

Invoked askedBadly(const Context& context, const Offer& offer) {
    context.shared.log.warn(fmt::format(
        R"({}: the message of SQLSTATE {} must be JSON such as {{"key": {{"method": "roots/list"}}}}, and in time the routine must stop asking.)",
        offer.routine->place, askingState));
    return failed({.cause = "The routine asked a question that cannot be put. Nothing was changed."});
}

/// The routine runs from its start in each round.
Task<Invoked> converse(const Context& context, const Offer& offer, Call& call) {
    Dialogue dialogue(context);
    if (auto failure = context.modern() ? dialogue.resume() : std::nullopt)
        co_return Invoked{{}, Unanswered{*std::move(failure)}};
    const bool canAsk = context.modern() || (context.peer.reachable() && !context.peer.client.empty());
    const auto capabilities = canAsk ? context.capabilities() : json::Value("{}");
    const auto given = call.arguments;
    const auto start = call.output.size();

    for (int round = 0; round < mostRounds; ++round) {
        Questions questions;
        call.arguments = given;
        if (auto failure = prepareCall(offer, dialogue.answers, call.arguments, questions))
            co_return failed(*std::move(failure));
        // The user is not asked to confirm what would be refused anyway.
        if (auto failure = questions.contains(confirmKey) ? context.session.check(call) : std::nullopt)
            co_return failed(*std::move(failure));
        if (questions.empty()) {
            if (offer.interactive) {
                call.signal = askingState;
                call.settings = {"mcp.answers", dialogue.answersForRoutine(), "mcp.capabilities",
                                 std::string(capabilities.text())};
            }
            call.output.resize(start);
            Outcome outcome = co_await context.session.execute(call);
            if (!offer.interactive || !outcome.failure || outcome.failure->sqlState != askingState)
                co_return Invoked{std::move(outcome)};
            questions = questionsIn(*outcome.failure);
            if (questions.empty()) break;
        }
        const auto missing = missingCapabilities(questions, capabilities, context.request.revision);
        if (!missing.empty()) co_return cannotAsk(context, missing);
        if (context.modern()) {
            dialogue.suspend(questions);
            co_return Invoked();
        }
        if (Failure failure = co_await dialogue.ask(questions)) co_return failed(*std::move(failure));
    }
    co_return askedBadly(context, offer);
}

}  // namespace

Task<Invoked> invoke(const Context& context, const Offer& offer, Call& call) {
    if (const Failure failure = co_await context.session.admit(call.routine)) co_return Invoked{{}, refusal(*failure)};
    Reporter reporter(context, offer.name);
    call.conduct = reporter.conduct();
    call.parameterNames = offer.argumentNames;
    if (offer.converses()) co_return co_await converse(context, offer, call);
    Outcome outcome = co_await context.session.execute(call);
    co_return Invoked{std::move(outcome)};
}

}  // namespace howdah::mcp
