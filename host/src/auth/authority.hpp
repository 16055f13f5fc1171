#pragma once

#include "auth/auth_settings.hpp"
#include "auth/issuer_keys.hpp"
#include "auth/throttle.hpp"
#include "auth/token.hpp"
#include "io/semaphore.hpp"

#include <howdah/bus.hpp>
#include <howdah/error.hpp>
#include <howdah/text.hpp>

#include <atomic>

namespace howdah::host {

/// The tokens that were signed out before they expired. Thread: any.
class Revocations {
public:
    explicit Revocations(Bus& bus);

    /// Tells the other processes too. False if there is no room.
    bool add(const Bearer& bearer);
    bool has(const Bearer& bearer);

private:
    void keep(std::string_view tokenId, std::time_t expires);

    Bus& bus_;
    std::mutex mutex_;
    std::unordered_map<std::string, std::time_t> expiries_;
    std::atomic<bool> any_ = false;
};

/// What all event loops share to identify callers.
struct Authority {
    Authority(const AuthSettings& given, Bus& bus) : settings(given), issuerKeys(given), revocations(bus) {}

    const AuthSettings& settings;
    IssuerKeys issuerKeys;
    Throttle throttle;
    Revocations revocations;
};

/// One event loop's way to the authority, with its own cache and its share of the limits.
class Gate {
public:
    Gate(Authority& shared, std::size_t loginShare);

    /// Null unless the token was checked a moment ago, and still counts.
    std::shared_ptr<const Bearer> recall(std::string_view token);
    /// Null if the issuer's keys cannot be had. Throws TokenRefused.
    Task<std::shared_ptr<const Bearer>> check(std::string_view text);

    /// Waits out the throttle, and then for a turn. The turn is empty if it fails.
    Task<Failure> awaitTurn(const Throttle::Attempt& attempt, Semaphore& semaphore, Semaphore::Turn& turn);
    /// The turn lasts as long as a caller's own connection.
    Task<Failure> awaitLogin(Semaphore::Turn& turn);
    /// One role may take most of those turns, but never all.
    std::shared_ptr<Semaphore> shareOf(const std::string& role);
    /// Runs password hashing off the loop, a few at a time.
    Task<Failure> hash(const std::function<void()>& work);

    Authority& authority;
    /// A turn lasts as long as the check of a password that PostgreSQL does not make.
    Semaphore passwordChecks;

private:
    struct Remembered {
        std::shared_ptr<const Bearer> bearer;
        std::time_t until;
    };

    std::size_t loginShare_;
    Semaphore logins_;
    TextMap<std::weak_ptr<Semaphore>> shares_;
    Semaphore hashing_;
    TextMap<Remembered> tokens_;
    std::size_t rememberedBytes_ = 0;
};

}  // namespace howdah::host
