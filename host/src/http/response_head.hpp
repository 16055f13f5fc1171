#pragma once

#include <howdah/http.hpp>

#include <string>

namespace howdah::host {

struct Framing {
    enum class Body { counted, chunked, untilClose };

    Body body = Body::counted;
    bool keepAlive = true;
    bool http11 = true;
};

/// Appends the status line and the header fields, with the blank line after them.
void appendHead(std::string& out, const Response& response, Framing framing, std::string_view requestId);

}  // namespace howdah::host
