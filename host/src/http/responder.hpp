#pragma once

#include "http/compression.hpp"
#include "http/limits.hpp"
#include "http/response_head.hpp"
#include "http/stream.hpp"

#include <howdah/http.hpp>

namespace howdah::host {

/// Sends a connection's responses, whole or in parts.
class Responder {
public:
    /// `closing` says, when a head is written, that the server is stopping.
    Responder(Stream& stream, const Limits& limits, const bool& closing)
        : stream_(stream), limits_(limits), closing_(closing) {}

    /// Starts on the next response.
    /// `request` is null if there is none that could be read.
    void reset(bool keepAlive, bool http11, const Request* request);

    Response response;
    /// Fields that the response gets whatever becomes of it.
    std::vector<Header> standingHeaders;
    std::string_view requestId;

    /// Sends the body so far as a part. False if the client is gone.
    Task<bool> flush();
    /// Sends as much of the rest as the socket takes at once. False if finish() has more to do.
    bool finishNow();
    Task<bool> finish() { return stream_.write(unsentHead_, unsentBody_, limits_.clientTimeout); }

    bool started() const { return started_; }
    bool keepAlive() const { return framing_.keepAlive; }

private:
    void chooseCompression();
    void frame(bool last);

    Stream& stream_;
    const Limits& limits_;
    const bool& closing_;
    Framing framing_;
    const Request* request_ = nullptr;
    std::unique_ptr<Compressor> compressor_;
    bool started_ = false;
    std::string head_;
    std::string_view unsentHead_;
    std::string_view unsentBody_;
};

}  // namespace howdah::host
