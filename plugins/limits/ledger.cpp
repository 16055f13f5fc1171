#include "ledger.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>

namespace howdah::limits {
namespace {

constexpr std::size_t longestPayer = 64;

}  // namespace

Ledger::Account& Ledger::accountOf(std::string_view budget, std::string_view payer, Clock::time_point now) {
    auto key = fmt::format("{}\n{}", budget, payer.size() > longestPayer ? hmac("payer", payer) : payer);
    if (const auto known = accounts_.find(key); known != accounts_.end()) return known->second;
    if (accounts_.size() >= mostAccounts_ && now >= nextSweep_) {
        std::erase_if(accounts_,
                      [&](const auto& each) { return each.second.running == 0 && each.second.windowEnds <= now; });
        nextSweep_ = now + std::chrono::seconds(1);
    }
    return accounts_[accounts_.size() < mostAccounts_ ? std::move(key) : std::string(budget)];
}

Ledger::Verdict Ledger::begin(std::string_view budget, std::string_view payer, const Policy& policy,
                              Clock::time_point now) {
    const std::lock_guard lock(mutex_);
    Account& account = accountOf(budget, policy.shared ? "" : payer, now);
    if (now >= account.windowEnds) account = {now + policy.window, 0, account.running};
    if (policy.calls > 0 && account.calls >= policy.calls) return {nullptr, account.windowEnds - now};
    if (policy.concurrent > 0 && account.running >= policy.concurrent) return {};
    ++account.calls;
    ++account.running;
    return {&account};
}

void Ledger::finish(Account& account) {
    const std::lock_guard lock(mutex_);
    --account.running;
}

}  // namespace howdah::limits
