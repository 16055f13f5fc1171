#pragma once

#include "auth/token.hpp"
#include "http/request_parser.hpp"
#include "http/responder.hpp"
#include "http/stream.hpp"
#include "io/trace.hpp"

#include <functional>

namespace howdah::host {

/// One client's connection, which carries its requests in turn.
class Client {
public:
    /// Fills in the response to the request that has been read.
    using Handler = std::function<Task<>(Client&)>;

    Client(Socket socket, const Tls& tls, const Limits& limits, const bool& closing);

    Task<> serve(const Handler& handler);
    /// Called now and then, to enforce the time limits. An idle connection is closed after `idleUntil` at the latest.
    void sweep(Clock::time_point now, Clock::time_point idleUntil);

    Request& request() { return parser_.request(); }
    const Trace& trace() const { return *trace_; }
    Responder& responder() { return responder_; }
    Stream& stream() { return stream_; }

    /// The number of the listener that it came by.
    std::size_t door = 0;
    /// The token behind a long response.
    std::shared_ptr<const Bearer> bearer;

private:
    enum class Reading { incomplete, complete, refused, over };

    Reading parse();

    const Limits& limits_;
    Stream stream_;
    RequestParser parser_;
    Responder responder_;
    std::optional<Trace> trace_;
    bool idle_ = true;
    bool timedOut_ = false;
};

}  // namespace howdah::host
