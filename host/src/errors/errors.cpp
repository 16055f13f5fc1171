#include "errors/errors.hpp"

#include <howdah/text.hpp>

#include <Poco/UUIDGenerator.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>

namespace howdah::host {
namespace {

/// By SQLSTATE, or by its class.
constexpr std::array<std::pair<std::string_view, int>, 16> statuses{{
    {"P0001", 400},  // RAISE EXCEPTION
    {"P0004", 400},  // ASSERT
    {"22", 400},     // data exception
    {"23502", 400},  // not null
    {"23514", 400},  // check
    {"42501", 403},  // insufficient privilege
    {"23503", 409},  // foreign key
    {"23505", 409},  // unique
    {"23P01", 409},  // exclusion
    {"23001", 409},  // restrict
    {"57014", 504},  // statement_timeout
    {"57P01", 503},  // shutdown
    {"57P02", 503},  // crash
    {"57P03", 503},  // starting up
    {"53300", 503},  // too many connections
    {"08", 503},     // connection
}};

int statusOf(const ServerMessage& error) {
    // Text that PostgreSQL cannot read as a parameter's type is the caller's fault, whatever the code.
    if (unreadableParameter(error) && !error.sqlState.starts_with("57")) return 400;
    const auto* known =
        std::ranges::find_if(statuses, [&](auto& row) { return error.sqlState.starts_with(row.first); });
    return known == statuses.end() ? 500 : known->second;
}

Error fromServer(const ServerMessage& message, const Disclosure& disclosure) {
    Error error{.status = statusOf(message), .cause = message.text};
    const auto logged = fmt::format("{} {}", message.sqlState, disclosure.sensitive ? "(withheld)" : message.text);
    const bool ruled = disclosure.policy != nullptr && disclosure.policy->contains(message.sqlState);
    if (ruled) {
        const ErrorRule& rule = disclosure.policy->at(message.sqlState);
        error.status = rule.status;
        if (!rule.title.empty() && !disclosure.ownLogin) error.cause = rule.title;
    }

    // Others see no DETAIL of PostgreSQL's own, which can quote rows that are not theirs.
    bool whole = disclosure.ownLogin || message.raised || unreadableParameter(message);
    if (!disclosure.ownLogin && !ruled && error.status >= 500) {
        const int status = error.status;
        error = internalError(disclosure.place, logged);
        error.status = status;
        whole = false;
    } else if (!whole && !ruled && error.status == 403) {
        spdlog::info("{}: {}", disclosure.place, logged);
        error.cause = "The database refused this call for lack of a privilege.";
    }
    if (whole) {
        error.detail = message.detail;
        error.fix = message.hint;
    }
    if (disclosure.ownLogin) error.position = message.position;
    error.sqlState = message.sqlState;
    return error;
}

Error causeOf(const Ending& ending, const Disclosure& disclosure) {
    switch (ending.kind) {
    case Ending::Kind::timedOut:
        spdlog::warn("{}: a call timed out, and was cancelled.", disclosure.place);
        return {.status = 504, .cause = "The call took too long, and was cancelled."};
    case Ending::Kind::abandoned:
        spdlog::info("{}: a caller gave up, and the call was cancelled.", disclosure.place);
        return {.status = 503, .cause = "The call was cancelled."};
    case Ending::Kind::busy:
        return unavailable("Too many calls are waiting for the database.");
    case Ending::Kind::unavailable:
        return unavailable("The database cannot be reached.");
    case Ending::Kind::lost:
        spdlog::warn("{}: the connection to the database broke. {}", disclosure.place, ending.error.text);
        return unavailable("The connection to the database broke.");
    case Ending::Kind::refused:
        return internalError(disclosure.place, "its result does not have the columns that it was declared with.");
    default:
        return fromServer(ending.error, disclosure);
    }
}

}  // namespace

Error errorFor(const Ending& ending, const Disclosure& disclosure) {
    Error error = causeOf(ending, disclosure);
    // A procedure that fails by itself has done what its author meant it to.
    if (ending.kind != Ending::Kind::failed) noteEffect(error, ending.effect);
    return error;
}

void noteEffect(Error& error, Ending::Effect effect) {
    if (effect == Ending::Effect::none) return;
    const bool committed = effect == Ending::Effect::committed;
    error.cause += committed ? " Its changes were committed." : " It is unknown whether its changes were committed.";
    error.fix = committed ? "Do not repeat the call." : "Check before you repeat the call.";
    error.headers.clear();
}

std::optional<std::size_t> unreadableParameter(const ServerMessage& error) {
    // The outermost context comes last, as in `unnamed portal parameter $2 = '...'`. Its words may be translated.
    const std::string_view context = error.context;
    const auto line = context.substr(context.rfind('\n') + 1);
    const auto [number, rest] = cut(cut(line, '$').second, ' ');
    if (!rest.starts_with("= ") || error.sqlState == "XX000") return std::nullopt;
    return parseCount(number);
}

bool suggestsChangedSchema(const ServerMessage& error) {
    const std::string& code = error.sqlState;
    // A type that has been dropped gives "cache lookup failed", wherever it is met.
    if (code == "XX000") return !error.raised;
    return (code == "0A000" || code == "3F000" || (code.starts_with("42") && code != "42501")) && error.context.empty();
}

Error unavailable(std::string cause) {
    return {.status = 503, .cause = std::move(cause), .fix = "Try again shortly.", .headers = {{"Retry-After", "1"}}};
}

Error crossSite() {
    return {.status = 403,
            .cause = "A page of another site may not make this call.",
            .fix = "The operator can add the site to [server] allowed_origins."};
}

Error internalError(std::string_view place, std::string_view text) {
    const auto reference = Poco::UUIDGenerator::defaultGenerator().createRandom().toString();
    spdlog::error("{}: {} (reference {})", place, text, reference);
    return {.status = 500,
            .cause = "The call failed on the server.",
            .fix = "The server's log has the cause, under this reference.",
            .reference = reference};
}

}  // namespace howdah::host
