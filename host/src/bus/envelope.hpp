#pragma once

#include <howdah/text.hpp>

#include <ctime>
#include <string>
#include <vector>

/// How a message between processes travels in NOTIFY payloads, which every role can read, write and repeat.
namespace howdah::host {

/// Thread: one at a time.
class EnvelopeWriter {
public:
    explicit EnvelopeWriter(std::string key);

    /// Sealed pieces that each fit in a payload, to be sent in this order.
    std::vector<std::string> wrap(std::string_view message, std::time_t now);
    const std::string& sender() const { return sender_; }

private:
    std::string key_;
    std::string sender_;
    std::uint64_t sent_ = 0;
};

/// Thread: one at a time.
class EnvelopeReader {
public:
    /// What `self` has sent is passed over.
    EnvelopeReader(std::string key, std::string self) : key_(std::move(key)), self_(std::move(self)) {}

    /// The message that this piece completes. A piece that is forged, repeated or old counts for nothing.
    std::optional<std::string> take(std::string_view payload, std::time_t now);

private:
    struct Sender {
        std::uint64_t lastNumber = 0;
        std::time_t heardAt = 0;
        /// Nothing if a piece of it is missing.
        std::optional<std::string> message;
    };

    std::string key_;
    std::string self_;
    TextMap<Sender> senders_;
};

}  // namespace howdah::host
