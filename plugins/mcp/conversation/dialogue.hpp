#pragma once

#include "conversation/context.hpp"
#include "conversation/questions.hpp"

namespace howdah::mcp {

/// Carries one call's questions and answers, in its era's way: the modern one ends the request with the questions and
/// a sealed state, and the older ones send requests of their own and wait.
class Dialogue {
public:
    explicit Dialogue(const Context& context) : context_(context) {}

    /// Takes the answers that a modern request brings.
    RpcFailure resume();
    /// Ends a modern request with the questions.
    void suspend(const Questions& questions);
    /// Asks an older client, and waits for its answers.
    Task<Failure> ask(const Questions& questions);

    /// Those to the routine's own questions, as a JSON object.
    std::string answersForRoutine() const;

    Answers answers;

private:
    /// What the state is bound to: the caller, and what they call.
    std::string binding() const;

    const Context& context_;
};

}  // namespace howdah::mcp
