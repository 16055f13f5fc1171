#pragma once

#include "message.hpp"
#include "tool.hpp"

#include <howdah/log.hpp>
#include <howdah/surface.hpp>

#include <map>
#include <set>
#include <unordered_map>

namespace howdah::mcp {

struct Options {
    std::size_t maxResultSize;
    bool requireSignIn;
    Log& log;
};

/// A request that has no result: a protocol error, or a refusal that HTTP has a status for.
struct Unanswered {
    RpcError error;
    std::vector<Header> headers;
};

Unanswered refusal(const Error& error);

/// The protocol's methods over one catalog, whatever carries them. Thread: any.
class Server {
public:
    /// What a method works with.
    struct Context {
        const Message& request;
        Session& session;
        /// The response is appended to this.
        std::string& out;
        /// Asks for the request to be served again, on a new catalog. False if it cannot be.
        std::function<bool()> serveAgain;
    };
    using Answer = Task<std::optional<Unanswered>>;

    Server(const Catalog& catalog, const Options& options, Report& report);

    /// Whether the caller must sign in before any method is answered.
    bool demandsSignIn(const Session& session) const;
    Answer answer(const Context& context) const;
    std::vector<Listing> listings() const;

private:
    Answer describeServer(const Context& context) const;
    Answer ping(const Context& context) const;
    Answer listTools(const Context& context) const;
    Answer runTool(const Context& context) const;
    Answer runAddedTool(const Context& context, const std::string& name) const;
    Conduct conductFor(const Context& context) const;
    Answer unknownMethod(const Context& context) const;

    const Options& options_;
    std::vector<const ToolSource*> sources_;
    std::set<std::string, std::less<>> reservedNames_;
    std::map<std::string, Tool, std::less<>> tools_;
    std::unordered_map<const Routine*, const Tool*> toolsByRoutine_;
    bool anyOpen_ = false;
};

}  // namespace howdah::mcp
