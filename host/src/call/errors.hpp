#pragma once

#include "call/policy.hpp"
#include "db/job.hpp"

#include <howdah/error.hpp>

#include <string_view>

/// The one place that decides what a caller is told about a failure.
namespace howdah::host {

/// What decides how much of PostgreSQL's error a caller sees.
struct Audience {
    /// The routine, for the log.
    std::string_view place;
    const ErrorPolicy* policy = nullptr;
};

/// For any ending but done and refused.
Error errorFor(const Ending& ending, const Audience& audience);
/// Adds what a caller must know about a write that failed late.
void noteEffect(Error& error, Ending::Effect effect);

/// If PostgreSQL could not read a value, its `$number`.
std::optional<std::size_t> unreadableParameter(const ServerMessage& error);
/// Whether the error is one that a statement gets when what it names has changed.
bool suggestsChangedSchema(const ServerMessage& error);

Error unavailable(std::string cause);
/// Logs `text` under an id, and tells the caller only that id.
Error internalError(std::string_view place, std::string_view text);

}  // namespace howdah::host
