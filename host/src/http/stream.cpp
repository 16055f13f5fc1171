#include "http/stream.hpp"

#include <netinet/tcp.h>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/ssl/stream.hpp>

#include <array>

namespace howdah::host {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::size_t smallBuffer = 2048;
constexpr std::size_t largeBuffer = 65536;
constexpr int mostUnsent = 256 << 10;
/// A client that only closes its sending side looks like one that has left, so a quick call still gets its answer.
constexpr Clock::duration hangUpGrace = 150ms;
constexpr Clock::duration lingerLimit = 2s;

std::array<asio::const_buffer, 2> buffers(std::string_view first, std::string_view second) {
    return {asio::buffer(first), asio::buffer(second)};
}

void advance(std::string_view& first, std::string_view& second, std::size_t count) {
    const auto fromFirst = std::min(count, first.size());
    first.remove_prefix(fromFirst);
    second.remove_prefix(count - fromFirst);
}

}  // namespace

struct Stream::Encryption {
    Encryption(Socket& socket, std::shared_ptr<asio::ssl::context> shared)
        : context(std::move(shared)), stream(socket, *context) {}

    std::shared_ptr<asio::ssl::context> context;
    asio::ssl::stream<Socket&> stream;
};

Stream::Stream(Socket socket, const Tls& tls) : socket_(std::move(socket)) {
    if (auto context = tls.context()) tls_ = std::make_unique<Encryption>(socket_, std::move(context));
    error_code ignored;
    socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
    // With megabytes queued in the kernel, a client that reads steadily would look like one that has stopped.
    setsockopt(socket_.native_handle(), IPPROTO_TCP, TCP_NOTSENT_LOWAT, &mostUnsent, sizeof mostUnsent);
    socket_.non_blocking(true, ignored);
    auto peer = socket_.remote_endpoint(ignored).address();
    if (peer.is_v6() && peer.to_v6().is_v4_mapped())
        peer = asio::ip::make_address_v4(asio::ip::v4_mapped, peer.to_v6());
    address_ = peer.to_string();
}

Stream::~Stream() = default;

Task<> Stream::handshake() {
    error_code error;
    co_await tls_->stream.async_handshake(asio::ssl::stream_base::server,
                                          asio::redirect_error(asio::use_awaitable, error));
    if (error) abort();
}

void Stream::readAhead() {
    if (reading_ || ended_) return;
    // What is left moves to the front. The buffer is large only while the client keeps it full.
    const std::size_t held = end_ - begin_;
    const std::size_t wanted = held + (filledBuffer_ ? largeBuffer : smallBuffer);
    if (held > 0 && begin_ > 0) std::memmove(buffer_.data(), &buffer_[begin_], held);
    if (wanted > buffer_.size()) buffer_.resize(wanted);
    if (held == 0 && !filledBuffer_ && buffer_.size() > smallBuffer) std::string(smallBuffer, '\0').swap(buffer_);
    begin_ = 0;
    end_ = held;

    reading_ = true;
    const auto space = asio::buffer(&buffer_[end_], buffer_.size() - end_);
    const auto done = [this](error_code error, std::size_t count) { received(error.failed(), count); };
    if (tls_) {
        tls_->stream.async_read_some(space, done);
    } else {
        socket_.async_read_some(space, done);
    }
}

void Stream::received(bool failed, std::size_t count) {
    reading_ = false;
    end_ += count;
    filledBuffer_ = end_ == buffer_.size();
    if (failed) {
        ended_ = true;
        giveUp_ = std::min(giveUp_.load(), Clock::now() + hangUpGrace);
        announceEnd();
    }
    if (watching_) watch();
    arrived_.notify();
}

void Stream::watch() {
    watching_ = true;
    if (input().size() < largeBuffer) readAhead();
}

Task<> Stream::fill() {
    watching_ = false;
    readAhead();
    return arrived_.wait();
}

bool Stream::writeNow(std::string_view& first, std::string_view& second) {
    error_code ignored;
    if (!tls_) advance(first, second, socket_.write_some(buffers(first, second), ignored));
    return first.empty() && second.empty();
}

Task<bool> Stream::write(std::string_view first, std::string_view second, Clock::duration patience) {
    error_code error;
    writing_ = true;
    while (!error && first.size() + second.size() > 0) {
        deadline = Clock::now() + patience;
        const auto pending = buffers(first, second);
        auto token = asio::redirect_error(asio::use_awaitable, error);
        auto sending = tls_ ? tls_->stream.async_write_some(pending, token) : socket_.async_write_some(pending, token);
        advance(first, second, co_await std::move(sending));
    }
    writing_ = false;
    deadline = never;
    if (error) abort();
    co_return !error;
}

void Stream::interrupt() {
    deadline = never;
    error_code ignored;
    if (writing_) {
        abort();
    } else {
        socket_.shutdown(Socket::shutdown_receive, ignored);
    }
}

void Stream::abort() {
    error_code ignored;
    socket_.set_option(asio::socket_base::linger(true, 0), ignored);
    socket_.close(ignored);
    ended_ = true;
    giveUp_ = std::min(giveUp_.load(), Clock::now());
    announceEnd();
}

void Stream::announceEnd() {
    if (ending_) ending_->request_stop();
}

std::stop_token Stream::ending() {
    if (!ending_ || (ending_->stop_requested() && !ended_)) ending_.emplace();
    if (ended_) announceEnd();
    return ending_->get_token();
}

void Stream::shutDown() {
    abort();
    giveUp_ = atShutdown;
}

Task<> Stream::close(bool linger) {
    watching_ = false;
    error_code ignored;
    if (linger) {
        socket_.shutdown(Socket::shutdown_send, ignored);
        const auto limit = deadline = Clock::now() + lingerLimit;
        while (!ended_ && Clock::now() < limit) {
            begin_ = end_;
            co_await fill();
        }
    }
    socket_.shutdown(Socket::shutdown_receive, ignored);
    if (!tls_) socket_.close(ignored);
    // Under TLS even a read may be waiting to write.
    writing_ = true;
    deadline = Clock::now() + lingerLimit;
    while (reading_) co_await arrived_.wait();
    // This tells a client that the end was meant.
    if (socket_.is_open()) co_await tls_->stream.async_shutdown(asio::redirect_error(asio::use_awaitable, ignored));
}

}  // namespace howdah::host
