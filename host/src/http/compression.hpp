#pragma once

#include <howdah/http.hpp>

#include <memory>

namespace howdah::host {

/// Compresses one response's body, part by part.
class Compressor {
public:
    virtual ~Compressor() = default;

    /// The best that an Accept-Encoding allows, or null.
    static std::unique_ptr<Compressor> acceptedBy(std::string_view acceptEncoding);

    virtual std::string_view name() const = 0;
    /// What it gives can be decoded without waiting for the next part.
    virtual std::string compress(std::string_view part, bool last) = 0;
};

/// Whether it is text that nothing says to leave alone.
bool isCompressible(const Response& response);

}  // namespace howdah::host
