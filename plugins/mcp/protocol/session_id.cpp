#include "protocol/session_id.hpp"

#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::mcp {
namespace {

constexpr std::string_view purpose = "session";

/// What `make` gives for this key and text. A session's requests would each spend a third of their time on it.
template <typename Make>
const auto& remembered(std::string_view key, std::string_view text, Make make) {
    constexpr std::size_t mostBytes = std::size_t{256} << 10U;
    thread_local TextMap<decltype(make())> known;
    thread_local std::size_t bytes = 0;
    auto both = std::string(key).append(text);
    if (const auto found = known.find(both); found != known.end()) return found->second;
    if (bytes > mostBytes) {
        known.clear();
        bytes = 0;
    }
    bytes += both.size();
    return known.emplace(std::move(both), make()).first->second;
}

}  // namespace

Handshake::Handshake(const Message& initialize) : nonce(toBase64(randomBytes(15))), revision(initialize.revision) {
    const auto declared = initialize.params.get("capabilities").members();
    capabilities.clear();
    json::Writer out(capabilities);
    out.beginObject();
    for (const auto* name : {"elicitation", "sampling", "roots"}) {
        if (!declared.get(name).is(json::Kind::object)) continue;
        out.key(name).beginObject();
        for (const auto* feature : {"form", "url", "tools", "context"}) {
            if (declared.get(name).members().find(feature)) out.key(feature).raw("{}");
        }
        out.endObject();
    }
    out.endObject();
}

std::string Handshake::sealWith(std::string_view key) const {
    return seal(key, fmt::format("{} {} {}", nonce, nameOf(revision), capabilities), purpose);
}

std::optional<Handshake> Handshake::unsealWith(std::string_view key, std::string_view id) {
    const auto& text = remembered(key, id, [&] { return unseal(key, id, purpose).value_or(""); });
    const auto fields = split(text, " ");
    if (fields.size() != 3) return std::nullopt;
    Handshake handshake;
    handshake.nonce = fields[0];
    handshake.revision = revisionNamed(fields[1]).value_or(Revision::march2025);
    handshake.capabilities = fields[2];
    return handshake;
}

std::string Handshake::clientKey(const Caller& caller, std::string_view key) const {
    if (!caller.signedIn()) return nonce;
    const auto who = caller.key();
    return nonce + remembered(key, who, [&] { return toBase64(hmac(key, who)); });
}

}  // namespace howdah::mcp
