#include "agent/statement.hpp"

#include <gtest/gtest.h>

namespace howdah::agent {
namespace {

TEST(FirstWord, IsFoundPastCommentsAndEmptyStatements) {
    EXPECT_EQ(firstWord("; /* a /* nested */ -- b */ --c\r\f COMMIT;"), "commit");
    EXPECT_EQ(firstWord("(select 1)"), "");
    EXPECT_EQ(firstWord("/* open"), "");
}

}  // namespace
}  // namespace howdah::agent
