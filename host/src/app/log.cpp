#include "app/log.hpp"

#include "io/trace.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

namespace howdah::host {
namespace {

/// Text from a caller or a comment can neither start a line of its own nor steer a terminal.
class EscapedMessage final : public spdlog::custom_flag_formatter {
public:
    void format(const spdlog::details::log_msg& message, const std::tm& /*time*/, spdlog::memory_buf_t& out) override {
        for (const char c : message.payload) {
            if (c == '\n' || c == '\t') {
                fmt::format_to(std::back_inserter(out), "{}", c == '\n' ? "\\n" : " ");
            } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F) {
                fmt::format_to(std::back_inserter(out), "\\x{:02x}", c);
            } else {
                out.push_back(c);
            }
        }
        const Trace* trace = Trace::current;
        if (trace != nullptr) fmt::format_to(std::back_inserter(out), " request={}", trace->requestId());
        if (trace != nullptr && !trace->traceId.empty())
            fmt::format_to(std::back_inserter(out), " trace={}", trace->traceId);
    }

    std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<EscapedMessage>(); }
};

/// The members of a JSON line that follow its time and level.
class JsonMembers final : public spdlog::custom_flag_formatter {
public:
    void format(const spdlog::details::log_msg& message, const std::tm& /*time*/, spdlog::memory_buf_t& out) override {
        std::string text;
        json::Writer members(text);
        members.key("message").string(excerpt({message.payload.data(), message.payload.size()}, SIZE_MAX));
        if (const Trace* trace = Trace::current) {
            members.optional("request_id", trace->requestId())
                .optional("trace_id", trace->traceId)
                .optional("parent_id", trace->parentId);
        }
        out.append(text);
    }

    std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<JsonMembers>(); }
};

}  // namespace

void startLog(Settings& settings) {
    auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
    if (settings.choice("log.format", {"text", "json"}) == "json") {
        formatter->add_flag<JsonMembers>('*').set_pattern(R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l",%*})");
    } else {
        formatter->add_flag<EscapedMessage>('*').set_pattern("%Y-%m-%dT%T.%eZ %^%l%$ %*");
    }
    const auto colour = std::getenv("NO_COLOR") != nullptr ? spdlog::color_mode::never : spdlog::color_mode::automatic;
    const auto logger = spdlog::stderr_color_mt("howdah", colour);
    logger->set_formatter(std::move(formatter));
    const auto level = settings.choice("log.level", {"info", "debug", "warning", "error"});
    logger->set_level(spdlog::level::from_str(std::string(level)));
    spdlog::set_default_logger(logger);
}

}  // namespace howdah::host
