#include "db/admission.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

const Clock::time_point start = Clock::time_point() + 1h;
constexpr Backlog hopeless{.connections = 16, .waiting = 500, .longestWait = 1100ms, .servedMeanwhile = 50};
constexpr Backlog modest{.connections = 16, .waiting = 40, .longestWait = 600ms, .servedMeanwhile = 40};

TEST(Admission, LetsABurstAndAQueueThatMovesWait) {
    Admission admission;
    EXPECT_FALSE(admission.refuses({16, 2000, 900ms, 0}, start));
    EXPECT_FALSE(admission.refuses({16, 1000, 1500ms, 1000}, start));
    EXPECT_FALSE(admission.refuses({1, 5, 20s, 0}, start));
}

TEST(Admission, KeepsABurstWhenItRefusesALatecomer) {
    Admission admission;
    EXPECT_TRUE(admission.refuses(hopeless, start));
    EXPECT_FALSE(admission.drops(hopeless, start, 5s, 25s));
}

TEST(Admission, KeepsTheQueueShortUntilOverloadHasPassed) {
    Admission admission;
    for (int i = 0; i < 64; ++i) admission.refuses(hopeless, start);
    EXPECT_TRUE(admission.drops(hopeless, start, 600ms, 29s));
    EXPECT_TRUE(admission.refuses(modest, start));
    EXPECT_FALSE(admission.refuses(modest, start + 1s));
}

TEST(Admission, DropsACallThatHasSpentHalfItsTimeOnlyIfOthersCanTakeItsPlace) {
    const Admission admission;
    EXPECT_TRUE(admission.drops(modest, start, 16s, 14s));
    EXPECT_FALSE(admission.drops({16, 3, 16s, 0}, start, 16s, 14s));
}

}  // namespace
}  // namespace howdah::host
