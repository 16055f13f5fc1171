#include "limits/ledger.hpp"

#include <gtest/gtest.h>

namespace howdah::limits {
namespace {

using namespace std::chrono_literals;

TEST(Ledger, WhileItIsFullNewPayersShareOneAccount) {
    Ledger ledger(2);
    const auto now = Ledger::Clock::now();
    const auto admits = [&](const char* payer, auto at) {
        const auto verdict = ledger.begin("budget", payer, {1, 1min}, at);
        if (verdict.account != nullptr) ledger.finish(*verdict.account);
        return verdict.account != nullptr;
    };
    for (const auto* payer : {"a", "b", "c"}) EXPECT_TRUE(admits(payer, now));
    for (const auto* payer : {"a", "d"}) EXPECT_FALSE(admits(payer, now));
    for (const auto* payer : {"d", "e", "f"}) EXPECT_TRUE(admits(payer, now + 1min));
}

TEST(Payer, IsANetworkInIpv6) {
    EXPECT_EQ(payerOf({}, "2001:db8::1"), payerOf({}, "2001:db8::2"));
    EXPECT_NE(payerOf({}, "2001:db8::1"), payerOf({}, "2001:db8:0:1::1"));
    EXPECT_NE(payerOf({}, "::ffff:192.0.2.1"), payerOf({}, "::ffff:192.0.2.2"));
}

}  // namespace
}  // namespace howdah::limits
