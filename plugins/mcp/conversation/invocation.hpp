#pragma once

#include "conversation/context.hpp"
#include "offers/offer.hpp"

namespace howdah::mcp {

struct Invoked {
    /// How the routine ended. Nothing if it has not: then the request is unanswered, or has ended in questions.
    std::optional<Outcome> outcome;
    std::optional<Unanswered> unanswered;
};

/// The one way that tools, prompts and resources are run: admitted, with their questions, progress and logs.
Task<Invoked> invoke(const Context& context, const Offer& offer, Call& call);

}  // namespace howdah::mcp
