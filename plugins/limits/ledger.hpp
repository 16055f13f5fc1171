#pragma once

#include "policy.hpp"

#include <mutex>
#include <unordered_map>

namespace howdah::limits {

/// What each caller has used of each budget. It outlasts reloads. Thread: any.
class Ledger {
public:
    using Clock = std::chrono::steady_clock;

    struct Account {
        Clock::time_point windowEnds;
        std::size_t calls = 0;
        std::size_t running = 0;
    };

    struct Verdict {
        /// Null if the call is refused. Otherwise it must be given to finish().
        Account* account = nullptr;
        /// Zero if it is the calls that are running that stand in the way.
        Clock::duration wait{};
    };

    explicit Ledger(std::size_t mostAccounts) : mostAccounts_(mostAccounts) {}

    /// While the table is full, new payers share one account for each budget, so that none gets a fresh one.
    Verdict begin(std::string_view budget, std::string_view payer, const Policy& policy, Clock::time_point now);
    void finish(Account& account);

private:
    Account& accountOf(std::string_view budget, std::string_view payer, Clock::time_point now);

    std::size_t mostAccounts_;
    std::mutex mutex_;
    std::unordered_map<std::string, Account> accounts_;
    Clock::time_point nextSweep_;
};

}  // namespace howdah::limits
