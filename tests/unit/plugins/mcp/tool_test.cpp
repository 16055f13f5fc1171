#include "mcp/offers/tool.hpp"

#include <howdah/json.hpp>

#include <gtest/gtest.h>

namespace howdah::mcp {
namespace {

std::string describe(std::vector<Annotation> annotations, std::string prose) {
    const Routine routine{.name = "f", .steps = {{}}, .annotations = std::move(annotations), .prose = std::move(prose)};
    Report report;
    const Tool tool(routine, report);
    return json::Value(tool.definition(Revision::july2026)).members().get("description").string();
}

TEST(ToolDescription, ComesFromTheHighestSourceWhateverTheOrder) {
    EXPECT_EQ(describe({{"mcp_description", "stated"}, {"mcp", "inline"}}, "prose"), "stated");
    EXPECT_EQ(describe({{"mcp", "first"}, {"mcp", "last"}, {"mcp", ""}}, "prose"), "last");
    EXPECT_EQ(describe({{"mcp", ""}}, "prose"), "prose");
    EXPECT_EQ(describe({{"mcp", ""}}, ""), "f");
}

}  // namespace
}  // namespace howdah::mcp
