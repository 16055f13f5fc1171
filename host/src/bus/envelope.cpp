#include "bus/envelope.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>
#include <utility>

namespace howdah::host {
namespace {

/// Sealed, this stays under the 8,000 bytes of a payload.
constexpr std::size_t pieceSize = 5600;
/// How far two machines' clocks may differ, and a piece may be delayed.
constexpr std::time_t allowanceSeconds = 60;

}  // namespace

EnvelopeWriter::EnvelopeWriter(std::string key) : key_(std::move(key)), sender_(toBase64(randomBytes(12))) {}

std::vector<std::string> EnvelopeWriter::wrap(std::string_view message, std::time_t now) {
    std::vector<std::string> pieces;
    const auto last = message.size() / pieceSize;
    for (std::size_t index = 0; index <= last; ++index) {
        const auto content = message.substr(index * pieceSize, pieceSize);
        pieces.push_back(seal(key_, fmt::format("{} {} {} {} {}\n{}", sender_, ++sent_, now, index, last, content)));
    }
    return pieces;
}

std::optional<std::string> EnvelopeReader::take(std::string_view payload, std::time_t now) {
    const auto piece = unseal(key_, payload).value_or("");
    const auto [head, content] = cut(piece, '\n');
    const auto fields = words(head);
    if (fields.size() != 5 || fields[0] == self_) return std::nullopt;
    const auto number = parseCount(fields[1]).value_or(0);
    const auto sentAt = static_cast<std::time_t>(parseCount(fields[2]).value_or(0));
    if (std::abs(now - sentAt) > allowanceSeconds) return std::nullopt;

    // All that a silent sender has sent is too old by now to be repeated.
    std::erase_if(senders_, [&](const auto& each) { return now - each.second.heardAt > 2 * allowanceSeconds; });
    Sender& sender = senders_[std::string(fields[0])];
    if (number <= sender.lastNumber) return std::nullopt;
    if (number != sender.lastNumber + 1) sender.message.reset();
    if (fields[3] == "0") sender.message.emplace();
    sender.lastNumber = number;
    sender.heardAt = now;
    if (sender.message) sender.message->append(content);
    return fields[3] == fields[4] ? std::exchange(sender.message, std::nullopt) : std::nullopt;
}

}  // namespace howdah::host
