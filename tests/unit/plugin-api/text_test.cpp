#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

#include <gtest/gtest.h>

namespace howdah {
namespace {

using namespace std::chrono_literals;

TEST(CamelCase, CutsAtUnderscoresAndLeavesOtherLettersAlone) {
    EXPECT_EQ(camelCase("_order_id"), "orderId");
    EXPECT_EQ(camelCase("Ship__toURL_"), "shipToURL");
    EXPECT_EQ(camelCase("_"), "_");
}

TEST(ParseDuration, UsesTheWholeLength) {
    EXPECT_EQ(parseDuration("90"), 90s);
    EXPECT_EQ(parseDuration("5 Minutes"), 5min);
    EXPECT_EQ(parseDuration(".5ms"), 500us);
    for (const auto* text : {"", "s", "-1s", "1h 30m", "00:01:00", "1.2.3", "1 month", "99999999999w"}) {
        EXPECT_FALSE(parseDuration(text)) << text;
    }
}

TEST(Excerpt, IsShortAndAlwaysUtf8) {
    EXPECT_EQ(excerpt("a\xff"), "a?");
    EXPECT_EQ(excerpt(std::string(99, 'a') + "éé"), std::string(99, 'a') + "...");
}

TEST(EditDistance, CountsASwapOnce) {
    EXPECT_EQ(editDistance("authroize", "authorize"), 1);
    EXPECT_EQ(editDistance("", "abc"), 3);
}

TEST(Base64, ReadsOnlyWhatItWrites) {
    for (const std::string bytes : {"", "\xfb", "\xff\xfe", "abc"}) {
        EXPECT_EQ(fromBase64(toBase64(bytes)), bytes);
        EXPECT_EQ(fromBase64(toBase64(bytes, Base64::url), Base64::url), bytes);
    }
    for (const auto* text : {"YQ", "YR==", "Y Q==", "====", "-w=="}) EXPECT_FALSE(fromBase64(text)) << text;
}

}  // namespace
}  // namespace howdah
