#pragma once

#include <memory>

namespace howdah {

template <auto release>
struct Releaser {
    template <typename T>
    void operator()(T* handle) const {
        release(handle);
    }
};

/// Owns a C library's handle, as in Handle<PGconn, PQfinish>.
template <typename T, auto release>
using Handle = std::unique_ptr<T, Releaser<release>>;

}  // namespace howdah
