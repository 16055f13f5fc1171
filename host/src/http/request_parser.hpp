#pragma once

#include "http/limits.hpp"

#include <howdah/http.hpp>

#include <memory>

namespace howdah::host {

/// Turns a connection's bytes into requests, one at a time. The only place that sees Beast's parser.
class RequestParser {
public:
    explicit RequestParser(const Limits& limits);
    ~RequestParser();

    /// Starts on the next request.
    void reset();
    /// Returns how many bytes it has used. The rest must be offered again, with more behind it.
    std::size_t feed(std::string_view input);

    bool started() const;
    bool done() const;
    /// The request is refused, and the connection cannot go on.
    const Failure& failure() const;
    /// True once, if the client waits for `100 Continue`.
    bool takeExpectation();
    bool keepAlive() const;
    bool isHttp11() const;
    Request& request();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace howdah::host
