#include <howdah/plugin.hpp>

HOWDAH_PLUGIN(howdah::Registry& /*registry*/) {
    throw std::runtime_error("no luck");
}
