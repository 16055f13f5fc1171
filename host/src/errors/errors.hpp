#pragma once

#include "db/job.hpp"
#include "plan/policy.hpp"

#include <howdah/error.hpp>

#include <string_view>

/// The one place that decides what a caller is told about a failure.
namespace howdah::host {

/// What decides how much of PostgreSQL's error a caller sees.
struct Disclosure {
    /// The routine, for the log.
    std::string_view place;
    const ErrorPolicy* policy = nullptr;
    /// The caller could ask PostgreSQL directly, so there is nothing to hide from them.
    bool ownLogin = false;
    /// PostgreSQL's messages can quote values, so they stay out of the log.
    bool sensitive = false;
};

/// For any ending but done. A refusal is taken to be about the result's columns.
Error errorFor(const Ending& ending, const Disclosure& disclosure);
/// Adds what a caller must know about a write that failed late.
void noteEffect(Error& error, Ending::Effect effect);

/// If PostgreSQL could not read a value, its `$number`.
std::optional<std::size_t> unreadableParameter(const ServerMessage& error);
/// Whether the error is one that a statement gets when what it names has changed.
bool suggestsChangedSchema(const ServerMessage& error);

Error unavailable(std::string cause);
Error crossSite();
/// Logs `text` under an id, and tells the caller only that id.
Error internalError(std::string_view place, std::string_view text);

}  // namespace howdah::host
