#pragma once

#include "board.hpp"

#include <howdah/interceptor.hpp>

namespace howdah::events {

/// Turns what a routine raises into events, as it runs.
class Publisher final : public Interceptor {
public:
    Publisher(Board& board, SseLines roles) : board_(board), roles_(std::move(roles)) {}

    Task<Outcome> intercept(Call& call, Passage& passage) const override;

private:
    Board& board_;
    SseLines roles_;
};

/// A value as events and streams compare it: short, and valid UTF-8.
std::string comparable(std::string_view value, const Type* type = nullptr);

}  // namespace howdah::events
