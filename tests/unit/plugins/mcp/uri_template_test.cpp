#include "mcp/offers/uri_template.hpp"

#include <gtest/gtest.h>

namespace howdah::mcp {
namespace {

using Values = std::vector<std::string>;

TEST(UriTemplate, GivesEachValueDecoded) {
    EXPECT_EQ(UriTemplate("a://{x}/b/{y}.json").match("a://1%2F2/b/c.d.json"), (Values{"1/2", "c.d"}));
    EXPECT_EQ(UriTemplate("a:///{+path}").match("a:///b/c+d"), Values{"b/c+d"});
}

TEST(UriTemplate, APlainValueIsOneSegmentAndNeverEmpty) {
    for (const auto* uri : {"a://1/2/b", "a:///b", "a://1?/b", "a://1/b/", "a://"}) {
        EXPECT_FALSE(UriTemplate("a://{x}/b").match(uri)) << uri;
    }
}

}  // namespace
}  // namespace howdah::mcp
