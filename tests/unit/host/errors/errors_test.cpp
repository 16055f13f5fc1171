#include "errors/errors.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

std::optional<std::size_t> parameterIn(const char* context) {
    ServerMessage error;
    error.context = context;
    return unreadableParameter(error);
}

TEST(UnreadableParameter, IsFoundInAnyLanguage) {
    EXPECT_EQ(parameterIn("JSON data, line 1: x\nunnamed portal parameter $2 = '...'"), 2);
    EXPECT_EQ(parameterIn("unbenanntes Portal Parameter $12 = '...'"), 12);
}

TEST(UnreadableParameter, IsNotTakenFromARoutinesOwnStatement) {
    EXPECT_FALSE(parameterIn("SQL statement \"select $1 = 1\"\nPL/pgSQL function f() line 1 at EXECUTE"));
    EXPECT_FALSE(parameterIn(""));
}

}  // namespace
}  // namespace howdah::host
