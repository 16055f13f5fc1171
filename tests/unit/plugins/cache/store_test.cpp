#include "cache/store.hpp"

#include <gtest/gtest.h>

namespace howdah::cache {
namespace {

TEST(Store, DropsTheLeastRecentlyUsed) {
    std::array<std::atomic<std::int64_t>, 3> counts{};
    Store store(25000, {counts[0], counts[1], counts[2]});
    store.setEnabled(true);
    Store::Region region(store, {"f"});
    const auto holds = [&](const std::string& key) {
        const auto found = store.find(region, key, Clock::now());
        const Entry entry{std::string(10000, 'x'), {}, Clock::time_point::max()};
        if (found.leads) store.land(region, key, *found.flight, std::make_shared<Entry>(entry));
        return found.entry != nullptr;
    };
    EXPECT_FALSE(holds("a"));
    EXPECT_FALSE(holds("b"));
    EXPECT_TRUE(holds("a"));
    EXPECT_FALSE(holds("c"));
    EXPECT_TRUE(holds("a"));
    EXPECT_FALSE(holds("b"));
}

}  // namespace
}  // namespace howdah::cache
