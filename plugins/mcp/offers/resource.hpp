#pragma once

#include "offers/offer.hpp"
#include "offers/uri_template.hpp"
#include "protocol/message.hpp"

#include <howdah/call.hpp>
#include <howdah/text.hpp>

namespace howdah::mcp {

/// One resource, or a template for many.
struct Resource : Offer {
    /// Throws Fault.
    explicit Resource(const Routine& served);

    bool isTemplate() const { return !parameters.empty(); }
    /// Differs whenever who may read it does.
    std::size_t terms() const { return TextHash()(routine->place + routine->accessFingerprint()); }
    /// Nothing if the URI is not one of its own.
    std::optional<std::vector<Argument>> argumentsIn(std::string_view wanted) const;
    /// Appends the response.
    void writeResult(const Message& request, std::string_view wanted, std::string_view result, std::string& out) const;

    std::string uri;
    UriTemplate pattern;
    /// For each of the pattern's variables.
    std::vector<std::size_t> parameters;
};

}  // namespace howdah::mcp
