#include "comments/line.hpp"

#include <gtest/gtest.h>

namespace howdah::host {
namespace {

using Kind = Line::Kind;

void expectAll(Kind kind, std::initializer_list<const char*> lines) {
    const Vocabulary vocabulary({"author", "cached"});
    const Routine routine{.parameters = {{"_id", "id"}}};
    for (const char* line : lines) EXPECT_EQ(classify(line, vocabulary, routine).kind, kind) << line;
}

TEST(CommentLine, AWellFormedKeywordCountsWithOrWithoutItsAt) {
    expectAll(Kind::annotation,
              {"HTTP", "@HTTP\tget /x", " * @authorize a,b", "authorize admin staff", "authorize\u00a0admin", "single",
               "raw = TRUE", "timeout 5 minutes", "for stable", "param _id = 5", "@param :id int", "separator ,"});
}

TEST(CommentLine, ASentenceIsProse) {
    expectAll(Kind::prose,
              {"HTTP deprecated", "HTTP callers must not use this", "HTTP GET only.", "MCP clients must not call this",
               "Anonymous users are refused", "For staff only", "Authorize the payment", "Authorizes payments",
               "Parameter names matter", "Path finding", "Raw data follows", "TODO: tidy up", "Note: legacy",
               "Warning: slow", "https://example.com", "x = y + 1", "Columns:", "* a list item"});
}

TEST(CommentLine, AHeaderHasAHyphenAStandardNameOrAnAt) {
    expectAll(Kind::header, {"Cache-Control: max-age=30", "ETag: x", "content_type: text/csv", "@Custom: x"});
}

TEST(CommentLine, WhatMayHaveBeenMeantToProtectIsAFault) {
    expectAll(Kind::faulty,
              {"@authorise admin", "authorise admin", "authorize: admin", "authorize = admin", "@authorize: admin",
               "@authorise: admin", "Authorization: admin", "internal: true", "@rate_limiter strict", "encrypt _id",
               "@single row", "@for staff", "@buffer_rows 0", "@ authorize admin", "# @authorize admin",
               "- @authorize admin", "authorize admin;", "@authorize admin -- or staff"});
}

TEST(CommentLine, IgnoredWordsAreNeitherFaultsNorProse) {
    expectAll(Kind::ignored,
              {"", " * ", "@author A", "@cached", "cached _id", "@mcp Without its plugin.", "@mcp_name x"});
}

}  // namespace
}  // namespace howdah::host
