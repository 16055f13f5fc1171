#pragma once

#include "conversation/context.hpp"

namespace howdah::mcp {

/// A message such as `progress 3/10 Copying orders`. The numbers are JSON, and point into it.
struct Progress {
    std::string_view done;
    std::string_view total;
    std::string_view message;
};

std::optional<Progress> readProgress(std::string_view text);

/// Turns what a routine raises into progress and log messages.
class Reporter final : public NoticeListener {
public:
    Reporter(const Context& context, std::string_view logger) : context_(context), logger_(logger) {}

    /// The context's, with this as its listener if the client can have any use for one.
    Conduct conduct();
    Task<bool> hear(std::span<const Notice> notices) override;

private:
    std::optional<std::string_view> token() const;
    std::optional<LogLevel> threshold() const;
    std::string progressFor(const Progress& progress);
    std::string logFor(const Notice& notice) const;

    const Context& context_;
    std::string_view logger_;
    std::optional<double> reached_;
};

}  // namespace howdah::mcp
