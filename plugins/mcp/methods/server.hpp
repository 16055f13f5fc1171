#pragma once

#include "conversation/completion.hpp"
#include "conversation/context.hpp"
#include "offers/prompt.hpp"
#include "offers/resource.hpp"
#include "offers/shelf.hpp"
#include "offers/tool.hpp"

#include <set>

namespace howdah::mcp {

/// The protocol's methods over one catalog, whatever carries them. Thread: any.
class Server {
public:
    Server(const Catalog& catalog, Shared& shared, Report& report);

    /// Whether the caller must sign in before any method is answered.
    bool demandsSignIn(const Session& session) const;
    Answer answer(const Context& context) const;

    std::vector<Listing> listings() const;
    /// Tells the listening clients what has changed since the catalog before.
    void announce() const;

private:
    void add(const Routine& routine, Report& report);

    Answer describeServer(const Context& context) const;
    Answer ping(const Context& context) const;
    Answer unknownMethod(const Context& context) const;
    Answer list(const Context& context) const;
    Task<Failure> listAddedTools(Session& session, std::map<std::string, std::string, std::less<>>& definitions) const;

    // In server_calls.cpp.
    Answer callTool(const Context& context) const;
    Answer callAddedTool(const Context& context, const std::string& name) const;
    Answer getPrompt(const Context& context) const;
    Answer readResource(const Context& context) const;
    Answer complete(const Context& context) const;
    const Resource* resourceAt(std::string_view uri) const;
    static Unanswered noSuchResource(const Context& context, std::string_view uri);

    // In server_streams.cpp.
    Answer setLogLevel(const Context& context) const;
    Answer subscribe(const Context& context) const;
    Answer listen(const Context& context) const;

    Shared& shared_;
    std::string instructions_;
    std::vector<const ToolSource*> sources_;
    std::set<std::string, std::less<>> reservedNames_;
    Shelf<Tool> tools_{"tool", "name", "Give one of them another with @mcp_name."};
    Shelf<Prompt> prompts_{"prompt", "name", "Rename one of the two."};
    Shelf<Resource> resources_{"resource", "URI", "Give one of them another."};
    /// By their shapes.
    Shelf<Resource> templates_{"resource", "template", "Give one of them another."};
    Completions completions_;
    bool anyOpen_ = false;
};

}  // namespace howdah::mcp
