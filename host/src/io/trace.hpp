#pragma once

#include <howdah/http.hpp>

#include <array>

namespace howdah::host {

/// What ties a request to its lines in the log. It points into the request.
class Trace {
public:
    explicit Trace(const Request& request);

    /// The client's X-Request-Id if it is a plain word, and otherwise one of our own.
    std::string_view requestId() const {
        return given_.empty() ? std::string_view(made_.data(), made_.size()) : given_;
    }

    /// From a valid `traceparent`, or empty.
    std::string_view traceId;
    std::string_view parentId;

    /// While it lives, what this thread logs belongs to the request. It must not live across a co_await.
    class Scope {
    public:
        explicit Scope(const Trace& trace) { current = &trace; }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { current = nullptr; }
    };

    static inline thread_local const Trace* current = nullptr;

private:
    std::string_view given_;
    std::array<char, 16> made_{};
};

}  // namespace howdah::host
