#include "http/responder.hpp"

#include <fmt/format.h>

namespace howdah::host {
namespace {

/// A body's buffer is kept for the next response, up to this size.
constexpr std::size_t keptSize = 4096;

/// Less than this fits in a packet as it is.
constexpr std::size_t smallestCompressed = 1024;

}  // namespace

void Responder::reset(bool keepAlive, bool http11, const Request* request) {
    framing_ = {Framing::Body::counted, keepAlive, http11};
    request_ = request;
    compressor_.reset();
    started_ = false;
    standingHeaders.clear();
    requestId = {};
    response.status = 200;
    response.contentType.clear();
    response.headers.clear();
    response.body.clear();
    if (response.body.capacity() > keptSize) response.body.shrink_to_fit();
}

void Responder::chooseCompression() {
    if (!limits_.compression || request_ == nullptr || !isCompressible(response)) return;
    response.headers.push_back({"Vary", "Accept-Encoding"});
    if (response.status != 304) compressor_ = Compressor::acceptedBy(request_->header("Accept-Encoding").value_or(""));
    if (compressor_) response.headers.push_back({"Content-Encoding", std::string(compressor_->name())});
}

void Responder::frame(bool last) {
    if (!started_ && (!last || response.body.size() >= smallestCompressed)) chooseCompression();
    if (compressor_) response.body = compressor_->compress(response.body, last);
    head_.clear();
    if (!std::exchange(started_, true)) {
        if (!last) framing_.body = framing_.http11 ? Framing::Body::chunked : Framing::Body::untilClose;
        framing_.keepAlive = framing_.keepAlive && !closing_ && framing_.body != Framing::Body::untilClose;
        response.headers.insert(response.headers.end(), standingHeaders.begin(), standingHeaders.end());
        appendHead(head_, response, framing_, requestId);
    }
    std::string& body = response.body;
    if ((request_ != nullptr && request_->method == "HEAD") || response.status == 204 || response.status == 304) {
        body.clear();
    } else if (framing_.body == Framing::Body::chunked) {
        if (!body.empty()) {
            head_ += fmt::format("{:x}\r\n", body.size());
            body += "\r\n";
        }
        if (last) body += "0\r\n\r\n";
    }
    unsentHead_ = head_;
    unsentBody_ = body;
}

Task<bool> Responder::flush() {
    frame(false);
    const bool sent = co_await finish();
    response.body.clear();
    co_return sent;
}

bool Responder::finishNow() {
    frame(true);
    return stream_.writeNow(unsentHead_, unsentBody_);
}

}  // namespace howdah::host
