#include "db/reputation.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

int callsUntilQuick(Reputation& reputation) {
    int calls = 0;
    for (; !reputation.quick(); ++calls) reputation.succeeded(100us);
    return calls;
}

TEST(Reputation, IsEarnedQuicklyAndWonBackSlowlyAfterAStall) {
    Reputation reputation;
    EXPECT_EQ(callsUntilQuick(reputation), 2);
    reputation.stalled();
    EXPECT_EQ(callsUntilQuick(reputation), 18);
}

TEST(Reputation, IsNeverEarnedBySlowCalls) {
    Reputation reputation;
    for (int i = 0; i < 100; ++i) reputation.succeeded(i % 2 == 0 ? 20ms : 1ms);
    EXPECT_FALSE(reputation.quick());
}

}  // namespace
}  // namespace howdah::host
