#include "conversation/reporter.hpp"

#include "offers/offer.hpp"

#include <cmath>

namespace howdah::mcp {
namespace {

double numberIn(std::string_view text) {
    return json::isNumber(text) ? std::strtod(std::string(text).c_str(), nullptr) : NAN;
}

}  // namespace

std::optional<Progress> readProgress(std::string_view text) {
    const auto [word, rest] = firstWordAndRest(text);
    const auto [numbers, message] = firstWordAndRest(rest);
    const auto [done, total] = cut(trim(numbers, ":"), '/');
    const bool wellFormed = equalsIgnoringCase(trim(word, ":"), "progress") && std::isfinite(numberIn(done)) &&
                            (total.empty() || std::isfinite(numberIn(total)));
    return wellFormed ? std::optional(Progress{done, total, message}) : std::nullopt;
}

Conduct Reporter::conduct() {
    Conduct conduct = context_.conduct();
    const bool mayLog = context_.modern() ? threshold().has_value() : !context_.peer.client.empty();
    if ((mayLog || token()) && context_.peer.reachable()) conduct.listener = this;
    return conduct;
}

std::optional<std::string_view> Reporter::token() const {
    const auto given = context_.request.meta.get("progressToken");
    return given.is(json::Kind::string) || given.is(json::Kind::number) ? std::optional(given.text()) : std::nullopt;
}

std::optional<LogLevel> Reporter::threshold() const {
    if (context_.modern()) return logLevelNamed(context_.request.meta.string(meta::logLevel).value_or(""));
    if (context_.peer.client.empty()) return std::nullopt;
    return context_.shared.hub.logLevel(context_.peer.client).value_or(LogLevel::info);
}

Task<bool> Reporter::hear(std::span<const Notice> notices) {
    for (const auto& notice : notices) {
        // PostgreSQL's own notices can name what the caller was never meant to see.
        if (!notice.raised) continue;
        const auto progress = readProgress(notice.text);
        const auto message = progress ? progressFor(*progress) : logFor(notice);
        if (message.empty()) continue;
        const bool sent = co_await context_.peer.send(message);
        if (!sent) co_return !context_.modern();
    }
    co_return true;
}

std::string Reporter::progressFor(const Progress& progress) {
    // It must rise, even when the routine starts again.
    const auto own = token();
    if (!own || numberIn(progress.done) <= reached_) return {};
    reached_ = numberIn(progress.done);
    std::string params;
    json::Writer out(params);
    out.beginObject().key("progressToken").raw(*own).key("progress").raw(progress.done);
    if (!progress.total.empty()) out.key("total").raw(progress.total);
    out.optional("message", progress.message).endObject();
    return notification("notifications/progress", params);
}

std::string Reporter::logFor(const Notice& notice) const {
    const auto level = logLevelNamed(lower(notice.severity)).value_or(LogLevel::debug);
    const auto least = threshold();
    if (!least || level < *least) return {};
    std::string params;
    json::Writer out(params);
    out.beginObject().key("level").string(logLevelNames[static_cast<std::size_t>(level)]);
    out.key("logger").string(logger_).key("data").string(notice.text).endObject();
    return notification("notifications/message", params);
}

}  // namespace howdah::mcp
