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

    ~Client() { countBody(0); }

    Task<> serve(const Handler& handler);
    /// Called now and then, to enforce the time limits. A connection that has been idle since before `idleBefore` is
    /// closed as well.
    void sweep(Clock::time_point now, Clock::time_point idleBefore);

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
    Reading refuse(const Error& error);
    /// Adds this request's part to the total of all bodies. False if that is past its limit.
    bool countBody(std::size_t size);

    const Limits& limits_;
    Stream stream_;
    RequestParser parser_;
    Responder responder_;
    std::optional<Trace> trace_;
    std::size_t countedBody_ = 0;
    Clock::time_point idleSince_;
    bool idle_ = true;
    bool timedOut_ = false;
    bool refused_ = false;
};

}  // namespace howdah::host
