#include "sqlfiles/script.hpp"
#include "sqlfiles/folder.hpp"
#include "sqlfiles/pg_query.hpp"

#include <gtest/gtest.h>

namespace howdah::sqlfiles {
namespace {

TEST(Script, NumbersEachStatementsParametersFromOne) {
    const Script script("select :a, :b; select :B, ':c', x[1:d], y::e -- :f\n", CommentScope::header);
    EXPECT_EQ(script.parameters, (std::vector<std::string>{"a", "b"}));
    EXPECT_EQ(script.statements.at(1).sql, "select  $1, ':c', x[1:d], y::e");
    EXPECT_EQ(script.statements.at(1).parameters, std::vector<std::size_t>{1});
}

TEST(Script, GivesACommentAfterASemicolonToTheStatementThatEnded) {
    const Script script("-- a\nselect 1; -- b\n-- c\nselect 2;\n-- d", CommentScope::header);
    std::vector<std::size_t> statements;
    for (const auto& line : script.comment) statements.push_back(line.statement);
    EXPECT_EQ(statements, (std::vector<std::size_t>{0, 0, 1, 1}));
}

TEST(Traits, AreToldFromTheWordsOfWhatTheParserCannotRead) {
    const auto read = traitsOf("select Lower(a), \"F\"(a) from t where a is json");
    EXPECT_EQ(read.type, "SelectStmt");
    EXPECT_EQ(read.functions, (std::vector<std::string>{"lower", "F"}));
    EXPECT_FALSE(read.writesInWith || read.locksOrCreates);
    EXPECT_TRUE(traitsOf("select from t where a is json for no key update").locksOrCreates);
    EXPECT_TRUE(traitsOf("with d as (delete from t where a is json) select 1").writesInWith);
    EXPECT_EQ(traitsOf("delete from t where a is json").type, "DeleteStmt");
}

TEST(Glob, KeepsAStarWithinOneFolder) {
    EXPECT_TRUE(matchesGlob("*.sql", "a/b/C.SQL"));
    EXPECT_TRUE(matchesGlob("a/**/*.sql", "a/c.sql"));
    EXPECT_FALSE(matchesGlob("a/*.sql", "a/b/c.sql"));
}

}  // namespace
}  // namespace howdah::sqlfiles
