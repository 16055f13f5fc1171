#pragma once

#include "conversation/context.hpp"
#include "offers/offer.hpp"

#include <howdah/text.hpp>

namespace howdah::mcp {

/// Suggests values for the arguments of prompts and templates.
class Completions {
public:
    /// For a routine with `@mcp_complete`. Throws Fault.
    void add(const Routine& routine, Report& report);
    /// Reports each `@mcp_complete` that none of these offers has a use for.
    void checkUse(std::span<const Offer* const> offers, Report& report) const;
    void appendListings(std::vector<Listing>& listings) const;

    /// The caller has been admitted to `offer`.
    Answer complete(const Context& context, const Offer& offer, std::optional<std::size_t> parameter) const;

private:
    const Offer* completerOf(const Offer& offer, std::size_t parameter) const;

    /// By `argument` or `routine.argument`, in lower case.
    std::map<std::string, Offer, std::less<>> completers_;
};

}  // namespace howdah::mcp
