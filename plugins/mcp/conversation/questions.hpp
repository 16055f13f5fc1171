#pragma once

#include "offers/offer.hpp"

#include <howdah/call.hpp>

#include <map>

/// What a call asks its client, and what the answers mean. Nothing here does I/O.
namespace howdah::mcp {

struct Question {
    std::string method;
    /// A JSON object.
    std::string params;
};

/// Both by key. An answer is the client's result, as JSON.
using Questions = std::map<std::string, Question>;
using Answers = std::map<std::string, std::string>;

/// A routine raises this SQLSTATE to ask.
inline constexpr std::string_view askingState = "MCASK";

inline const std::string confirmKey = "howdah.confirm";

/// Whether the key is that of `@mcp_ask` or `@mcp_confirm`, whose answers count only once they were asked for.
bool isOwnKey(std::string_view key);

/// Adds the user's values to the arguments, which then point into `answers`. Gives what is still to be asked before
/// the routine may run, or fails if the user has said no.
Failure prepareCall(const Offer& offer, const Answers& answers, std::vector<Argument>& arguments, Questions& open);

/// The questions in an error with the asking SQLSTATE. Empty if it is malformed.
Questions questionsIn(const Error& raised);

/// The capabilities that the questions need and the client lacks, as a JSON object. Empty if there are none.
std::string missingCapabilities(const Questions& questions, json::Value capabilities, Revision revision);

}  // namespace howdah::mcp
