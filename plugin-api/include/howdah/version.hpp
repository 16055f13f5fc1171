#pragma once

#include <boost/version.hpp>

#include <cstdint>

/// What a plugin was built with. The host finds this record in the file, before any code of the library has run.
/// Its layout never changes.
struct HowdahVersion {
    char marker[24];  // NOLINT(modernize-avoid-c-arrays)
    std::uint32_t api;
    std::uint32_t boost;
    char cxxLibrary[32];  // NOLINT(modernize-avoid-c-arrays)
};

#if defined(_LIBCPP_VERSION)
#define HOWDAH_CXX_LIBRARY "libc++"
#elif defined(_GLIBCXX_DEBUG)
#define HOWDAH_CXX_LIBRARY "libstdc++ (debug mode)"
#elif _GLIBCXX_USE_CXX11_ABI
#define HOWDAH_CXX_LIBRARY "libstdc++"
#else
#define HOWDAH_CXX_LIBRARY "libstdc++ (old ABI)"
#endif

namespace howdah {

/// Raised by any change to these headers that a built plugin would notice.
inline constexpr std::uint32_t apiVersion = 2;

constexpr HowdahVersion builtWith{"\177howdah-plugin-version\177", apiVersion, BOOST_VERSION, HOWDAH_CXX_LIBRARY};

}  // namespace howdah
