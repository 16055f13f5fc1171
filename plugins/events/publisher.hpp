#pragma once

#include "board.hpp"

#include <howdah/interceptor.hpp>

namespace howdah::events {

/// Turns what a routine raises into events, as it runs.
class Publisher final : public Interceptor {
public:
    Publisher(Board& board, SseLines lines) : board_(board), lines_(std::move(lines)) {}

    Task<Outcome> intercept(Call& call, Passage& passage) const override;

private:
    Board& board_;
    SseLines lines_;
};

/// A value as events and streams compare it: short, and valid UTF-8.
std::string comparable(std::string_view value, const Type* type = nullptr);

}  // namespace howdah::events
