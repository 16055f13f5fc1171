#pragma once

#include "conversation/hub.hpp"
#include "protocol/reply.hpp"

#include <howdah/call.hpp>
#include <howdah/log.hpp>
#include <howdah/settings.hpp>
#include <howdah/surface.hpp>

#include <memory>

namespace howdah::mcp {

/// The plugin's settings, and its state. Lifetime: the process.
struct Shared {
    Shared(Settings& settings, Log& serverLog, Bus& bus)
        : maxResultSize(settings.size("mcp.max_result_size", std::size_t{10} << 20U)),
          requireSignIn(settings.flag("mcp.require_sign_in", false)),
          instructions(settings.find("mcp.instructions")),
          pageSize(settings.count("mcp.page_size", 1000, 1, 100000)),
          mostStreams(settings.count("mcp.max_streams", 10000, 0, 1000000)),
          answerTimeout(settings.duration("mcp.answer_timeout", std::chrono::minutes(10))),
          key(bus.key("mcp")),
          log(serverLog),
          hub(bus) {}

    const std::size_t maxResultSize;
    const bool requireSignIn;
    const std::optional<std::string> instructions;
    const std::size_t pageSize;
    const std::size_t mostStreams;
    const std::chrono::microseconds answerTimeout;
    /// Seals session ids and the state of questions.
    const std::string key;
    Log& log;
    Hub hub;
};

/// One request's client, as its transport knows it.
class Peer {
public:
    /// Whether it can be sent anything before the response.
    virtual bool reachable() const = 0;
    /// False if it is gone.
    virtual Task<bool> send(std::string_view message) = 0;
    /// Its stop is requested once no answer can come from the client.
    virtual std::stop_token ending() = 0;
    /// Instead of a response: passes the subscription's messages on until it ends.
    virtual void follow(std::shared_ptr<Hub::Subscription> subscription) = 0;
    /// Asks for the request to be served again, on a new catalog. False if it cannot be.
    virtual bool serveAgain() = 0;

    /// The hub's key for it. Empty if it has no session.
    std::string client;
    /// What an older client said in `initialize`, as JSON.
    std::string capabilities = "{}";
    /// Requested when the client cancels this request.
    std::stop_token stop;

protected:
    ~Peer() = default;
};

/// Nothing if the request has been dealt with.
using Answer = Task<std::optional<Unanswered>>;

/// What a method works with.
struct Context {
    const Message& request;
    Session& session;
    Peer& peer;
    Shared& shared;
    /// The response is appended to this.
    std::string& out;

    bool modern() const { return isModern(request.revision); }
    json::Value capabilities() const {
        return modern() ? request.meta.get(meta::clientCapabilities) : json::Value(peer.capabilities);
    }
    Conduct conduct() const {
        // Only the modern era counts a dropped connection as a cancellation.
        return {.cancelOnDisconnect = modern(), .stop = peer.stop, .maxResultSize = shared.maxResultSize};
    }
    /// For a failure that is not a tool's.
    std::optional<Unanswered> failed(const Error& error) const {
        if (error.outdated && peer.serveAgain()) return std::nullopt;
        return methodFailure(error);
    }
};

/// The last message of a modern client's stream, when it is the server that ends it.
std::string farewell(const Hub::Subscription& subscription);

}  // namespace howdah::mcp
