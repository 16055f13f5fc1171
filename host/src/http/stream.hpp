#pragma once

#include "http/tls.hpp"
#include "io/clock.hpp"

#include <howdah/signal.hpp>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

namespace howdah::host {

using Socket = boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;

/// A client's bytes. It reads ahead while a request is served, which is how it notices a hang-up.
/// Await close() before destroying it.
class Stream {
public:
    Stream(Socket socket, const Tls& tls);
    ~Stream();

    bool secure() const { return tls_ != nullptr; }
    /// For a secure stream, before anything else. If it fails, the stream has ended.
    Task<> handshake();

    std::string_view input() const { return std::string_view(buffer_).substr(begin_, end_ - begin_); }
    void consume(std::size_t count) { begin_ += count; }
    /// Returns when there is more input, or there will be none. Not for a stream that has ended.
    Task<> fill();
    /// Keeps reading until the next fill(), as long as little has piled up.
    void watch();
    bool ended() const { return ended_; }

    /// Writes what the socket takes at once, and shortens the two by that. True if it took all.
    bool writeNow(std::string_view& first, std::string_view& second);
    Task<bool> write(std::string_view first, std::string_view second, Clock::duration patience);

    /// Resets the connection, which ends whatever waits on it.
    void abort();
    /// Aborts, and gives up even a call that outlives its client.
    void shutDown();
    /// With `linger`, first drops what the client still sends, so that it gets to read the response.
    Task<> close(bool linger);

    /// Tells a long response that it is time to end. A hang-up does too.
    void announceEnd();
    std::stop_token ending();

    const GiveUpTime& giveUpTime() const { return giveUp_; }
    const std::string& address() const { return address_; }

    /// When its owner should interrupt it.
    Clock::time_point deadline = never;
    /// Ends a pending read as if the input had ended, or aborts a pending write.
    void interrupt();

private:
    void readAhead();
    void received(bool failed, std::size_t count);

    struct Encryption;

    Socket socket_;
    std::unique_ptr<Encryption> tls_;
    std::string address_;
    std::string buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    Signal arrived_;
    /// Made when it is first asked for.
    std::optional<std::stop_source> ending_;
    GiveUpTime giveUp_ = never;
    bool reading_ = false;
    bool watching_ = false;
    bool writing_ = false;
    bool filledBuffer_ = false;
    bool ended_ = false;
};

}  // namespace howdah::host
