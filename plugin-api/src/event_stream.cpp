#include <howdah/event_stream.hpp>

#include <algorithm>

namespace howdah {
namespace {

/// Proxies drop a connection that is silent for much longer.
constexpr std::time_t keepAliveSeconds = 15;

}  // namespace

void beginEvents(Response& response) {
    response.status = 200;
    response.contentType = "text/event-stream";
    response.headers.push_back({"Cache-Control", "no-store"});
    response.headers.push_back({"X-Accel-Buffering", "no"});
}

Error tooManyStreams() {
    return {.status = 503,
            .cause = "Too many streams are open.",
            .fix = "Try again shortly.",
            .headers = {{"Retry-After", "5"}}};
}

void appendEvent(std::string& body, std::string_view data) {
    while (true) {
        const auto end = data.find_first_of("\r\n");
        body.append("data: ").append(data.substr(0, end)).push_back('\n');
        if (end == std::string_view::npos) break;
        data.remove_prefix(end + (data.substr(end).starts_with("\r\n") ? 2 : 1));
    }
    body += '\n';
}

Task<> relayEvents(Outlet& outlet, Mailbox& mailbox, std::time_t until) {
    const std::stop_callback onEnd(outlet.ending(), [&] { mailbox.close(); });
    std::string& body = outlet.response().body;
    for (auto state = Mailbox::State::open; state == Mailbox::State::open;) {
        if (body.empty()) body = ":\n\n";
        const bool sent = co_await outlet.flush();
        body.shrink_to_fit();
        const auto seconds = std::min(until - std::time(nullptr), keepAliveSeconds);
        if (!sent || seconds <= 0) co_return;
        const auto delivery = co_await mailbox.take(std::chrono::seconds(seconds));
        if (std::time(nullptr) >= until) co_return;
        for (const auto& message : delivery.messages) appendEvent(body, message);
        state = delivery.state;
        if (state == Mailbox::State::overflowed) outlet.abort();
    }
}

}  // namespace howdah
