#include "app/log.hpp"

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
    }

    std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<EscapedMessage>(); }
};

}  // namespace

void startLog(Settings& settings) {
    auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
    formatter->add_flag<EscapedMessage>('*').set_pattern("%Y-%m-%dT%T.%eZ %^%l%$ %*");
    const auto logger = spdlog::stderr_color_mt("howdah");
    logger->set_formatter(std::move(formatter));
    const auto level = settings.choice("log.level", {"info", "debug", "warning", "error"});
    logger->set_level(spdlog::level::from_str(std::string(level)));
    spdlog::set_default_logger(logger);
}

}  // namespace howdah::host
