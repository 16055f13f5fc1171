// A library with a wrong version record, or none. It shows whether any of its code ran.
#include <howdah/version.hpp>

#include <cstdio>

#ifdef API
extern "C" [[gnu::visibility("default")]] const HowdahVersion howdah_plugin_version{"\177howdah-plugin-version\177",
                                                                                    API, BOOST, HOWDAH_CXX_LIBRARY};
#endif

[[gnu::constructor]] static void announce() {
    std::fputs("constructor ran\n", stderr);
}
