#include "auth/throttle.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

struct Throttling : testing::Test {
    Throttle throttle;
    const Clock::time_point now = Clock::time_point() + 1000h;
    const Throttle::Attempt guess{"192.0.2.1", "app"};
};

TEST_F(Throttling, SpacesOutOneClientsGuessesAndThenRefuses) {
    for (std::size_t i = 1; i <= 100; ++i) throttle.failed({guess.address, guess.name, i}, now);
    for (const auto wait : {1s, 2s, 3s}) EXPECT_EQ(throttle.book(guess, now), wait);
    EXPECT_FALSE(throttle.book(guess, now));
    EXPECT_FALSE(throttle.slows({"192.0.2.2", "app"}, now));
    EXPECT_FALSE(throttle.slows({"192.0.2.1", "other"}, now));
    EXPECT_FALSE(throttle.slows(guess, now + 6min));
}

TEST_F(Throttling, SlowsAnAddressThatTriesManyNames) {
    for (int i = 0; i < 50; ++i) throttle.failed({guess.address, std::to_string(i)}, now);
    EXPECT_TRUE(throttle.slows(guess, now));
}

TEST_F(Throttling, IsNotMadeToForgetByAFloodOfOtherAddresses) {
    for (int i = 0; i < 10; ++i) throttle.failed(guess, now);
    for (int i = 0; i < 50000; ++i) throttle.failed({std::to_string(i), "app"}, now);
    EXPECT_TRUE(throttle.slows(guess, now));
}

TEST(Throttle, AStalePasswordIsSlowedWithoutHoldingUpTheRightOne) {
    Throttle throttle;
    const auto now = Clock::now();
    const Throttle::Attempt stale{"192.0.2.1", "app", 1};
    for (int i = 0; i < 100; ++i) throttle.failed(stale, now);
    EXPECT_TRUE(throttle.slows(stale, now));
    EXPECT_FALSE(throttle.slows({stale.address, stale.name, 2}, now));
}

}  // namespace
}  // namespace howdah::host
