#pragma once

#include "methods/server.hpp"
#include "protocol/session_id.hpp"

namespace howdah::mcp {

inline constexpr std::string_view path = "/mcp";

/// The Streamable HTTP transport.
class HttpView final : public View {
public:
    HttpView(const Catalog& catalog, Shared& shared, Report& report)
        : shared_(shared), server_(catalog, shared, report) {}

    Task<bool> serve(Exchange& exchange) const override;
    std::vector<Listing> listings() const override { return server_.listings(); }
    void published() const override { server_.announce(); }

    const Server& server() const { return server_; }

private:
    class HttpPeer;

    Answer answer(const Message& message, HttpPeer& peer, std::string& out) const;
    Answer answerBatch(json::Value batch, HttpPeer& peer) const;
    Answer openStream(HttpPeer& peer) const;

    Shared& shared_;
    Server server_;
};

}  // namespace howdah::mcp
