#pragma once

#include "protocol/message.hpp"

#include <howdah/caller.hpp>

namespace howdah::mcp {

/// What an older client has agreed in `initialize`. Over HTTP the client keeps it, sealed, as its Mcp-Session-Id.
struct Handshake {
    Handshake() = default;
    explicit Handshake(const Message& initialize);

    std::string sealWith(std::string_view key) const;
    /// Nothing unless this key has sealed it.
    static std::optional<Handshake> unsealWith(std::string_view key, std::string_view id);

    /// The hub's key. An id stands in for no credentials, so whoever else sends it is another client.
    std::string clientKey(const Caller& caller, std::string_view key) const;

    std::string nonce;
    Revision revision = Revision::march2025;
    /// Only those that a question can need.
    std::string capabilities = "{}";
};

}  // namespace howdah::mcp
