#include "cached_routine.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>

namespace howdah::cache {
namespace {

/// A longer key is replaced by its digest.
constexpr std::size_t longestKey = 512;

void appendPart(std::string& key, std::string_view part) {
    key.append(fmt::format_int(part.size()).c_str()).append(":").append(part);
}

Outcome replay(const Entry& entry, Call& call) {
    if (entry.result.size() > call.conduct.maxResultSize) return {resultTooLarge(call.conduct.maxResultSize)};
    call.output += entry.result;
    return entry.outcome;
}

}  // namespace

CachedRoutine::CachedRoutine(Store& store, const Routine& routine, Terms terms)
    : store_(store),
      region_(store, {lower(routine.name), lower(routine.schema + "." + routine.name)}),
      terms_(std::move(terms)) {}

/// Each parameter has a place of its own, where being absent, being NULL and being empty all differ.
std::string CachedRoutine::keyOf(const Call& call, const Passage& passage) const {
    std::string key(1, call.plain && contentOf(call.routine) != Content::json ? 'p' : 'j');
    for (const auto index : terms_.parameters) {
        const auto& value = call.values[index];
        if (value && *value) {
            appendPart(key, **value);
        } else {
            key += value ? 'n' : 'd';
        }
    }
    for (const auto& text : passage.surroundings()) appendPart(key, text);
    return key.size() > longestKey ? "#" + hmac("key", key) : key;
}

Task<Outcome> CachedRoutine::intercept(Call& call, Passage& passage) const {
    // Only PostgreSQL knows what a login may see just now.
    const bool ownLogin = passage.caller().kind == Caller::Kind::databaseLogin;
    const auto key = keyOf(call, passage);
    const auto deadline = Clock::now() + call.routine.timeout;
    // If the run that was waited for gives nothing, as when its client leaves, one more is waited for.
    for (int waits = 0;; ++waits) {
        auto found = ownLogin || waits == 2 ? Store::Found() : store_.find(region_, key, Clock::now());
        if (!found.entry && (found.leads || !found.flight))
            co_return co_await run(call, passage, key, found.flight.get());
        if (!found.entry) found.entry = co_await follow(*found.flight, call);
        if (found.entry) co_return replay(*found.entry, call);
        if (Clock::now() >= deadline - call.routine.timeout / 10)
            co_return Outcome{Error{.status = 504, .cause = "The call took too long."}};
    }
}

Task<std::shared_ptr<const Entry>> CachedRoutine::follow(Store::Flight& flight, const Call& call) const {
    Mailbox mailbox(co_await boost::asio::this_coro::executor);
    const std::stop_callback onCancel(call.conduct.stop, [&] { mailbox.close(); });
    store_.await(flight, mailbox, true);
    co_await mailbox.take(call.routine.timeout);
    co_return store_.await(flight, mailbox, false);
}

Task<Outcome> CachedRoutine::run(Call& call, Passage& passage, const std::string& key, Store::Flight* flight) const {
    const auto land = [&](Store::Flight* led, std::shared_ptr<const Entry> entry = {}) {
        if (led != nullptr) store_.land(region_, key, *led, std::move(entry));
    };
    const std::unique_ptr<Store::Flight, decltype(land)> whateverHappens(flight, land);

    // The result is held back until it is known to be too large to keep, so a slow client holds up nobody.
    const auto start = call.output.size();
    const auto drain = call.drain;
    bool streamed = false;
    const auto drainIfLarge = [&]() -> Task<bool> {
        if (!streamed && call.output.size() - start <= terms_.largestEntry) co_return true;
        streamed = true;
        land(flight);
        co_return co_await drain();
    };
    // A replica could hand back the very rows that were just invalidated.
    call.fresh = flight != nullptr;
    if (drain) call.drain = std::cref(drainIfLarge);
    Outcome outcome = co_await passage.proceed();
    call.drain = drain;
    if (outcome.failure || streamed || call.output.size() - start > terms_.largestEntry) co_return outcome;

    const auto result = std::string_view(call.output).substr(start);
    outcome.digest =
        toBase64(hmac(outcome.kind == Outcome::Kind::null ? "null" : "result", result).substr(0, 15), Base64::url);
    const auto expires = terms_.lifetime ? Clock::now() + *terms_.lifetime : Clock::time_point::max();
    if (flight != nullptr) land(flight, std::make_shared<Entry>(Entry{std::string(result), outcome, expires}));
    co_return outcome;
}

}  // namespace howdah::cache
