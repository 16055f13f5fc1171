#include "auth/authority.hpp"

#include <fmt/format.h>
#include <howdah/crypto.hpp>
#include "errors/errors.hpp"
#include "io/spawn.hpp"

namespace howdah::host {
namespace {

/// A token is checked again this often, so that a withdrawn key takes effect.
constexpr std::time_t rememberSeconds = 30;
constexpr std::size_t mostRememberedBytes = std::size_t{2} << 20U;
constexpr std::size_t mostRevocations = 200000;

constexpr std::size_t mostWaiting = 512;
constexpr Clock::duration patience = 10s;
constexpr std::size_t passwordChecksAtOnce = 4;
/// Each takes 16 MiB.
constexpr std::size_t hashesAtOnce = 2;

Error crowded() {
    return unavailable("Too many callers are signing in at once.");
}

}  // namespace

Revocations::Revocations(Bus& bus) : bus_(bus) {
    bus.onMessage("logout", [this](std::string_view message) {
        const auto [expires, tokenId] = cut(message, ' ');
        keep(tokenId, static_cast<std::time_t>(parseCount(expires).value_or(0)));
    });
}

bool Revocations::add(const Bearer& bearer) {
    bus_.publish("logout", fmt::format("{} {}", bearer.caller.expires, bearer.tokenId));
    return has(bearer);
}

void Revocations::keep(std::string_view tokenId, std::time_t expires) {
    const auto now = std::time(nullptr);
    const std::lock_guard lock(mutex_);
    if (expiries_.size() >= mostRevocations) std::erase_if(expiries_, [&](auto& each) { return each.second <= now; });
    if (expiries_.size() < mostRevocations) expiries_.emplace(tokenId, expires);
    any_ = true;
}

bool Revocations::has(const Bearer& bearer) {
    if (!any_) return false;
    const std::lock_guard lock(mutex_);
    return expiries_.contains(bearer.tokenId);
}

Gate::Gate(Authority& shared, std::size_t loginShare)
    : authority(shared),
      passwordChecks(passwordChecksAtOnce, mostWaiting),
      loginShare_(loginShare),
      logins_(loginShare, mostWaiting),
      hashing_(hashesAtOnce, mostWaiting) {}

std::shared_ptr<const Bearer> Gate::recall(std::string_view token) {
    const auto known = tokens_.find(token);
    if (known == tokens_.end() || std::time(nullptr) >= known->second.until) return nullptr;
    return authority.revocations.has(*known->second.bearer) ? nullptr : known->second.bearer;
}

Task<std::shared_ptr<const Bearer>> Gate::check(std::string_view text) {
    const AuthSettings& settings = authority.settings;
    if (!settings.takesTokens()) throw TokenRefused("This server has no key to check tokens with.");
    const Token token(text);
    bool genuine = token.signedByAny(settings.keys);
    if (!genuine && settings.usesJwks() && !token.algorithm.starts_with("HS")) {
        auto keys = authority.issuerKeys.current();
        genuine = keys && token.signedByAny(*keys);
        const bool keyKnown = keys && !token.keyId.empty() && std::ranges::count(*keys, token.keyId, &Key::id) > 0;
        if (!genuine && !keyKnown) {
            co_await authority.issuerKeys.refresh();
            keys = authority.issuerKeys.current();
            if (!keys) co_return nullptr;
            genuine = token.signedByAny(*keys);
        } else if (authority.issuerKeys.takeRefreshTurn()) {
            const auto loop = co_await boost::asio::this_coro::executor;
            spawn(loop, authority.issuerKeys.refresh());
        }
    }
    if (!genuine) throw TokenRefused("Its signature is not from a key that this server knows.");

    const auto now = std::time(nullptr);
    auto bearer = std::make_shared<Bearer>(believe(token.claims, settings, now));
    if (bearer->tokenId.empty()) bearer->tokenId = toBase64(hmac("token", token.claims));
    if (authority.revocations.has(*bearer)) throw TokenRefused("It was signed out.");
    rememberedBytes_ += text.size();
    if (rememberedBytes_ > mostRememberedBytes) {
        tokens_.clear();
        rememberedBytes_ = text.size();
    }
    tokens_[std::string(text)] = {bearer, std::min(bearer->caller.expires, now + rememberSeconds)};
    co_return bearer;
}

Task<Failure> Gate::awaitTurn(const Throttle::Attempt& attempt, Semaphore& semaphore, Semaphore::Turn& turn) {
    Throttle& throttle = authority.throttle;
    if (!throttle.slows(attempt, Clock::now())) {
        turn = co_await semaphore.acquire(patience);
        if (!turn) co_return crowded();
        // Guesses that were sent all at once are slowed here, by the failures of the first.
        if (!throttle.slows(attempt, Clock::now())) co_return std::nullopt;
        turn.reset();
    }
    const auto wait = throttle.book(attempt, Clock::now());
    if (!wait) {
        Error error{
            .status = 429, .cause = "Too many sign-ins from this address have failed.", .fix = "Try again shortly."};
        error.headers.push_back({"Retry-After", "3"});
        co_return error;
    }
    co_await sleepFor(*wait);
    turn = co_await semaphore.acquire(patience);
    co_return turn ? Failure() : crowded();
}

Task<Failure> Gate::awaitLogin(Semaphore::Turn& turn) {
    turn = co_await logins_.acquire(patience);
    co_return turn ? Failure() : crowded();
}

std::shared_ptr<Semaphore> Gate::shareOf(const std::string& role) {
    std::erase_if(shares_, [](const auto& each) { return each.second.expired(); });
    auto share = shares_[role].lock();
    if (!share) shares_[role] = share = std::make_shared<Semaphore>(loginShare_ - loginShare_ / 4, mostWaiting);
    return share;
}

Task<Failure> Gate::hash(const std::function<void()>& work) {
    const auto turn = co_await hashing_.acquire(patience);
    if (!turn) co_return crowded();
    co_await offLoop(work);
    co_return std::nullopt;
}

}  // namespace howdah::host
