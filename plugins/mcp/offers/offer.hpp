#pragma once

#include "protocol/protocol.hpp"

#include <howdah/json.hpp>
#include <howdah/report.hpp>

#include <functional>

namespace howdah::mcp {

/// A routine as MCP offers it: what tools, prompts and resources have in common.
class Offer {
public:
    /// A parameter whose value comes from the user, and never from the model.
    struct Ask {
        std::size_t parameter;
        std::string question;
    };

    /// Throws Fault.
    explicit Offer(const Routine& served);

    /// Its entry in a list.
    std::string_view definition(Revision revision) const { return definitions_[hasStructure(revision) ? 1 : 0]; }
    /// Whether a call may need an answer from the client.
    bool converses() const { return interactive || confirmation || !asks.empty(); }
    /// Whether the client names that parameter in its call.
    bool takes(std::size_t parameter) const;
    std::optional<std::size_t> argumentNamed(std::string_view argument) const;

    const Routine* routine;
    std::string name;
    std::string title;
    /// One for each parameter, within what every client accepts as a key.
    std::vector<std::string> argumentNames;
    /// Empty unless the comment states one.
    std::string mediaType;

    std::vector<Ask> asks;
    /// What `@mcp_confirm` says, which may be nothing.
    std::optional<std::string> confirmation;
    /// The routine may raise questions of its own.
    bool interactive;

protected:
    /// `write` adds the members after the name, the title and the description.
    void define(std::string_view description, const std::function<void(json::Writer&, Revision)>& write);

private:
    std::array<std::string, 2> definitions_;
};

/// The name, with `_` for whatever a client might refuse in one.
std::string asKey(std::string_view name);

/// The text before and after its first white space.
std::pair<std::string_view, std::string_view> firstWordAndRest(std::string_view text);

}  // namespace howdah::mcp
