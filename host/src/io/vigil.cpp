#include "io/vigil.hpp"

#include "io/clock.hpp"
#include "io/measures.hpp"

#include <algorithm>

namespace howdah::host {
namespace {

constexpr Clock::duration longestPoll = 80us;
/// Each poll that finds nothing doubles the sleeps before the next, up to this many.
constexpr int longestRest = 256;

/// Whether it found work. With a second call in the database, the core is better left to PostgreSQL.
bool poll(boost::asio::io_context& loop) {
    static std::atomic_flag anyonePolls;
    if (readings().poolBusy > 1 || anyonePolls.test_and_set()) return false;
    const auto until = Clock::now() + longestPoll;
    bool found = false;
    while (!found && readings().poolBusy <= 1 && Clock::now() < until) found = loop.poll_one() > 0;
    anyonePolls.clear();
    return found;
}

}  // namespace

void runVigilantly(boost::asio::io_context& loop) {
    for (int rest = 1; !loop.stopped(); rest = std::min(2 * rest, longestRest)) {
        for (int i = 0; i < rest; ++i) loop.run_one();
        while (poll(loop)) rest = std::max(1, rest - 4);
    }
}

}  // namespace howdah::host
