// A library with a wrong version record, or none. It shows whether any of its code ran.
#include <cstdio>

#ifdef API
#include <howdah/version.hpp>

extern "C" [[gnu::visibility("default")]] const HowdahVersion howdah_plugin_version{"\177howdah-plugin-version\177",
                                                                                    API, BOOST, HOWDAH_CXX_LIBRARY};
#endif

[[gnu::constructor]] static void announce() {
    std::fputs("constructor ran\n", stderr);
}
