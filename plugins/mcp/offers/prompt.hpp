#pragma once

#include "offers/offer.hpp"
#include "protocol/message.hpp"

namespace howdah::mcp {

struct Prompt : Offer {
    /// Throws Fault.
    explicit Prompt(const Routine& served);

    /// Its result is taken as it is, rather than as JSON.
    bool plain() const { return contentOf(*routine) != Content::json; }
    /// Appends the response.
    void writeResult(const Message& request, std::string_view result, std::string& out) const;

    std::string description;
};

}  // namespace howdah::mcp
