#include "publisher.hpp"

#include <howdah/crypto.hpp>

namespace howdah::events {
namespace {

class Announcer final : public NoticeListener {
public:
    Announcer(Board& board, const SseLines& lines, Call& call, const Passage& passage)
        : board_(board),
          lines_(lines),
          call_(call),
          passage_(passage),
          next_(std::exchange(call.conduct.listener, this)) {}
    Announcer(const Announcer&) = delete;
    Announcer& operator=(const Announcer&) = delete;
    ~Announcer() { call_.conduct.listener = next_; }

    Task<bool> hear(std::span<const Notice> notices) override {
        for (const auto& notice : notices) {
            if (notice.raised && notice.severity == lines_.level) announce(notice);
        }
        if (next_ == nullptr) co_return true;
        co_return co_await next_->hear(notices);
    }

private:
    void announce(const Notice& notice) {
        if (!event_) event_ = describeCall();
        event_->scope = Scope::parse(notice.hint) ? notice.hint : lines_.scope;
        event_->text = notice.text;
        board_.publish(*event_);
    }

    Event describeCall() const {
        Event event{.topic = lines_.topic, .publisher = call_.routine.place, .caller = passage_.caller().key()};
        event.execution = comparable(passage_.request().header("X-NpgsqlRest-ID").value_or(""));
        for (std::size_t i = 0; i < call_.values.size(); ++i) {
            const auto value = call_.values[i].value_or(Literal()).value_or("");
            event.values.emplace_back(lower(call_.routine.parameters[i].name),
                                      comparable(value, call_.routine.parameters[i].type));
        }
        return event;
    }

    Board& board_;
    const SseLines& lines_;
    Call& call_;
    const Passage& passage_;
    NoticeListener* next_;
    std::optional<Event> event_;
};

}  // namespace

std::string comparable(std::string_view value, const Type* type) {
    std::string text(value);
    if (type != nullptr && type->kind == Type::Kind::uuid) std::erase(text = lower(trim(value, "{}")), '-');
    if (const auto number = parseCount(value); number && type != nullptr && type->kind == Type::Kind::integer)
        text = std::to_string(*number);
    return text.empty() ? "" : toBase64(hmac("value", text).substr(0, 15));
}

Task<Outcome> Publisher::intercept(Call& call, Passage& passage) const {
    Announcer announcer(board_, lines_, call, passage);
    co_return co_await passage.proceed();
}

}  // namespace howdah::events
