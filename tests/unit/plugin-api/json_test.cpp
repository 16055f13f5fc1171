#include <howdah/json.hpp>

#include <gtest/gtest.h>

#include <random>

namespace howdah::json {
namespace {

TEST(JsonParse, TakesEveryValueThatTheGrammarAllows) {
    for (const auto* text : {"0", "-0.10e+400", "123456789012345678901234567890", "true", "null", R"("\ud83d\udc18")",
                             " [ ] ", R"({"":[{},[null]],"":1})"}) {
        EXPECT_TRUE(parse(text).value) << text;
    }
}

TEST(JsonParse, RefusesEverythingElse) {
    for (const auto* text :
         {"",        "01",     "1.",       "-",    "+1",    "1e",      "NaN",      "tru",         "nullx",
          "1,2",     "1],[2",  "1]",       "[1,]", "[1}",   "[1 2]",   R"({"a"})", R"({"a":1,})", "{1:2}",
          R"("\x")", "\"\n\"", "\"\xff\"", "\"a",  "{} {}", R"("a":1)"}) {
        EXPECT_FALSE(parse(text).value) << text;
    }
}

TEST(JsonParse, StopsJustPastTheDepthLimit) {
    const auto nested = [](std::size_t depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    EXPECT_EQ(parse(nested(maxDepth)).problem, "");
    EXPECT_EQ(parse(nested(maxDepth + 1)).problem, "it is nested more than 256 deep");
}

TEST(JsonValue, KeepsTheTextOfItsParts) {
    const auto members = Value(R"({"a\u0062" : 1.50 , "c":[ {"d": 1} , "x" ] })").members();
    EXPECT_EQ(members.get("ab").text(), "1.50");
    EXPECT_EQ(members.get("c").elements().front().text(), R"({"d": 1})");
    EXPECT_EQ(members.get("c").elements().back().string(), "x");
}

TEST(JsonString, SurvivesTheRoundTripWhereverItsEscapesFall) {
    std::mt19937 random(1);
    for (int i = 0; i < 2000; ++i) {
        std::string text;
        for (auto left = random() % 90; left > 0; --left) {
            text +=
                random() % 8 == 0 ? std::string(1, static_cast<char>(random() % 128)) : (random() % 9 == 0 ? "é" : "a");
        }
        std::string written;
        Writer(written).string(text);
        EXPECT_EQ(parse(written).value.value_or(Value()).string(), text);
    }
}

TEST(JsonString, EscapesEveryPatternOfQuotesInEightBytes) {
    for (unsigned pattern = 0; pattern < 256; ++pattern) {
        std::string text;
        for (unsigned bit = 0; bit < 16; ++bit)
            text += (pattern >> bit % 8 & 1U) != 0 ? "\"\\"[bit / 8] : static_cast<char>('a' + bit);
        std::string written;
        Writer(written).string(text);
        EXPECT_EQ(parse(written).value.value_or(Value()).string(), text);
    }
}

}  // namespace
}  // namespace howdah::json
