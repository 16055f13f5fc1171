#include "rest/router.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace howdah::rest {
namespace {

struct Routing : testing::Test {
    /// Adds an overload of one function, and returns how many routes it collides with.
    std::size_t add(std::string verb, std::string path, std::vector<Parameter> parameters = {}) {
        Routine& routine =
            routines.emplace_back(Routine{.name = "f", .oid = 1, .parameters = std::move(parameters), .steps = {{}}});
        routine.endpoint = {.verb = std::move(verb), .path = std::move(path)};
        return router.add(routes.emplace_back(routine, Options(), report)).size();
    }

    std::string find(std::string_view verb, const std::vector<std::string>& segments) const {
        const auto match = router.find(verb, segments);
        return match.routes.empty() ? "" : match.routes.front()->path;
    }

    std::deque<Routine> routines;
    std::deque<Route> routes;
    Router router;
    Report report;
};

TEST_F(Routing, FallsBackToAPlaceholderWhereTheLiteralLeadsNowhere) {
    add("GET", "/a/new");
    add("PUT", "/a/{id}", {{"id", "id"}});
    add("GET", "/a/{id}/b", {{"id", "id"}});
    EXPECT_EQ(find("HEAD", {"A", "NEW"}), "/a/new");
    EXPECT_EQ(find("PUT", {"a", "new"}), "/a/{id}");
    EXPECT_EQ(find("GET", {"a", "new", "b"}), "/a/{id}/b");
    EXPECT_EQ(find("GET", {"a", "", "b"}), "");
}

TEST_F(Routing, OverloadsCollideOnlyIfOneRequestCouldMeanBoth) {
    EXPECT_EQ(add("GET", "/f", {{"a", "a"}}), 0);
    EXPECT_EQ(add("GET", "/f", {{"a", "a"}, {"b", "b"}}), 0);
    EXPECT_EQ(add("GET", "/f", {{"a", "a"}, {.sqlName = "c", .name = "c", .optional = true}}), 1);
}

}  // namespace
}  // namespace howdah::rest
