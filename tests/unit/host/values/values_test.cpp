#include "values/literal_reader.hpp"
#include "values/to_json.hpp"
#include "values/to_literal.hpp"
#include "values/utc.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

struct Values : testing::Test {
    const Type text{.kind = Type::Kind::text};
    const Type integer{.kind = Type::Kind::integer};
    const Type pair{.kind = Type::Kind::composite, .fields = {{"a_b", "aB", &integer}, {"c", "c", &text}}};
    const Type pairs{.kind = Type::Kind::array, .element = &pair};
};

TEST_F(Values, NestedLiteralsBecomeJson) {
    EXPECT_EQ(toJson(pairs, R"-([0:1]={"(1,\"x \"\"y\"\"\")",NULL})-"), R"([{"aB":1,"c":"x \"y\""},null])");
}

TEST_F(Values, TextInANumbersPlaceCannotForgeJson) {
    EXPECT_EQ(toJson(integer, R"(1,"admin":true)"), R"("1,\"admin\":true")");
}

TEST_F(Values, ALiteralOfAnotherShapeIsNoticed) {
    for (const auto* literal : {"(1)", "(1,2,3)", "1", "(1,\"a", "("})
        EXPECT_THROW(toJson(pair, literal), ShapeChanged) << literal;
}

TEST_F(Values, JsonBecomesNestedLiterals) {
    EXPECT_EQ(literalFromJson(pairs, json::Value(R"([{"c":"\\"},null])")), R"-({"(,\"\\\\\")",NULL})-");
    for (const auto* bad : {R"([{"x":1}])", R"([{"c":1,"c":2}])", "7", "[[[[[[[null]]]]]]]"}) {
        EXPECT_THROW(literalFromJson(pairs, json::Value(bad)), BadValue) << bad;
    }
}

TEST(ShiftedToUtc, AppliesTheOffsetThatPostgresqlWouldDrop) {
    EXPECT_EQ(shiftedToUtc("2024-03-01T01:00:00.25+05:45"), "2024-02-29 19:15:00.25");
    EXPECT_EQ(shiftedToUtc("2023-12-31 23:00 -0200"), "2024-01-01 01:00");
    EXPECT_EQ(shiftedToUtc("00:30:00+01"), "23:30:00");
    for (const auto* text : {"2024-03-01T01:00:00Z", "2024-03-01", "-infinity", "01-Oct-2024", ""}) {
        EXPECT_FALSE(shiftedToUtc(text)) << text;
    }
    for (const auto* text : {"2023-02-30T01:00+01", "20240101T100000+0500", "0044-03-15 12:00+01 BC"}) {
        EXPECT_THROW(shiftedToUtc(text), BadValue) << text;
    }
}

}  // namespace
}  // namespace howdah::host
