#include "http/client.hpp"

#include "errors/errors.hpp"
#include "io/measures.hpp"

namespace howdah::host {

Client::Client(Socket socket, const Tls& tls, const Limits& limits, const bool& closing)
    : limits_(limits), stream_(std::move(socket), tls), parser_(limits), responder_(stream_, limits, closing) {}

Task<> Client::serve(const Handler& handler) {
    if (stream_.secure()) {
        idleSince_ = Clock::now();
        stream_.deadline = idleSince_ + limits_.clientTimeout;
        co_await stream_.handshake();
    }
    bool more = true;
    while (more) {
        parser_.reset();
        countBody(0);
        responder_.reset(false, true, nullptr);
        idle_ = true;
        idleSince_ = Clock::now();
        stream_.deadline = idleSince_ + limits_.idleTimeout;
        Reading state = Reading::incomplete;
        while ((state = parse()) == Reading::incomplete) {
            if (parser_.takeExpectation()) {
                co_await stream_.write("HTTP/1.1 100 Continue\r\n\r\n", {}, limits_.clientTimeout);
                stream_.deadline = Clock::now() + limits_.clientTimeout;
            } else {
                co_await stream_.fill();
            }
        }
        if (state == Reading::over) break;

        stream_.deadline = never;
        if (state == Reading::complete) {
            responder_.reset(parser_.keepAlive(), parser_.isHttp11(), &request());
            stream_.watch();
            trace_.emplace(request());
            responder_.requestId = trace_->requestId();
            try {
                co_await handler(*this);
            } catch (const std::exception& error) {
                const Trace::Scope scope(*trace_);
                if (responder_.started()) stream_.abort();
                responder_.response.fail(internalError("A request", error.what()));
            }
        }
        more = responder_.finishNow();
        if (!more) more = co_await responder_.finish();
        more = more && responder_.keepAlive();
    }
    co_await stream_.close(responder_.started() && (refused_ || !stream_.input().empty()));
}

Client::Reading Client::parse() {
    if (const auto input = stream_.input(); !input.empty()) {
        stream_.consume(parser_.feed(input));
        if (parser_.failure()) return refuse(*parser_.failure());
        if (!countBody(request().body.size())) return refuse(unavailable("Too many large requests are in progress."));
        const bool wasIdle = std::exchange(idle_, !parser_.started());
        if (parser_.done()) return Reading::complete;
        if (wasIdle && !idle_) stream_.deadline = Clock::now() + limits_.clientTimeout;
    }
    if (!stream_.ended() && !timedOut_) return Reading::incomplete;
    if (idle_) return Reading::over;
    return refuse(timedOut_ ? Error{.status = 408, .cause = "The request took too long to arrive."}
                            : Error{.status = 400, .cause = "The request ended before it was complete."});
}

Client::Reading Client::refuse(const Error& error) {
    idle_ = false;
    refused_ = true;
    responder_.response.fail(error);
    return Reading::refused;
}

bool Client::countBody(std::size_t size) {
    // Small requests are served whatever the large ones hold.
    constexpr std::size_t small = 65536;
    if (size <= small) size = 0;
    if (size == countedBody_) return true;
    const auto change = static_cast<std::int64_t>(size) - static_cast<std::int64_t>(std::exchange(countedBody_, size));
    return static_cast<std::size_t>(readings().bodyBytes += change) <= limits_.allBodies;
}

void Client::sweep(Clock::time_point now, Clock::time_point idleBefore) {
    if (now < stream_.deadline && !(idle_ && idleSince_ < idleBefore)) return;
    timedOut_ = true;
    stream_.interrupt();
}

}  // namespace howdah::host
