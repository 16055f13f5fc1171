#pragma once

#include "conversation/context.hpp"

namespace howdah::mcp {

using AnswerOne = std::function<Answer(const Message&, std::string& out)>;

/// Only the oldest revision has batches, which is what `allowed` says. Their messages run in turn, each with its own
/// outcome, until the responses are larger than `cap`. `out` must be empty.
Answer answerEach(json::Value batch, bool allowed, const AnswerOne& answerOne, std::size_t cap, std::string& out);

}  // namespace howdah::mcp
