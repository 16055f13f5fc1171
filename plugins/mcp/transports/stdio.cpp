#include "transports/stdio.hpp"

#include "protocol/era.hpp"
#include "transports/batch.hpp"
#include "transports/http_view.hpp"
#include "transports/lines.hpp"

#include <howdah/signal.hpp>

#include <boost/asio/co_spawn.hpp>

namespace howdah::mcp {
namespace {

class StdioPeer final : public Peer {
public:
    explicit StdioPeer(std::stop_token inputEnded) : inputEnded_(std::move(inputEnded)) {}

    bool reachable() const override { return true; }
    Task<bool> send(std::string_view message) override { co_return stop.stop_requested() || writeLine(message); }
    std::stop_token ending() override { return inputEnded_; }
    void follow(std::shared_ptr<Hub::Subscription> subscription) override { followed = std::move(subscription); }
    bool serveAgain() override { return again = ++restarts_ <= mostRestarts; }

    std::shared_ptr<Hub::Subscription> followed;
    bool again = false;

private:
    std::stop_token inputEnded_;
    int restarts_ = 0;
};

class Stdio {
public:
    Stdio(Console& console, Shared& shared, const boost::asio::any_io_executor& loop)
        : console_(console), shared_(shared), loop_(loop), input_(loop), client_(Handshake(Message()).nonce) {}

    Task<> run() {
        for (auto state = Mailbox::State::open; state == Mailbox::State::open;) {
            auto delivery = co_await input_.next();
            for (auto& line : delivery.messages) start(serveLine(std::move(line)));
            state = delivery.state;
        }
        inputEnded_.request_stop();
        while (tasks_ > 0) co_await idle_.wait();
    }

private:
    /// Tasks begin in the order that they are started, so a cancellation finds its request.
    void start(Task<> task) {
        ++tasks_;
        boost::asio::co_spawn(loop_, std::move(task), [this](const std::exception_ptr& failure) {
            if (failure) shared_.log.warn("A request failed on the server.");
            if (--tasks_ == 0) idle_.notify();
        });
    }

    Task<> serveLine(std::string line) {
        const auto finish = [](InputLines* input) { input->done(); };
        const std::unique_ptr<InputLines, decltype(finish)> counted(&input_);
        const auto text = trim(withoutByteOrderMark(line));
        if (text.empty()) co_return;
        const auto parsed = line.size() > InputLines::longest
                                ? json::Parsed{{}, "it is longer than " + formatSize(InputLines::longest)}
                                : json::parse(text);
        Message message;
        std::string out;
        std::optional<Unanswered> unanswered;
        if (!parsed.value) {
            unanswered = Unanswered{{Code::parseError, "The line is not valid JSON: " + parsed.problem + "."}};
        } else if (parsed.value->is(json::Kind::array)) {
            const AnswerOne answerOne = [this](const Message& each, std::string& response) {
                return answer(each, response);
            };
            const bool allowed = handshake_ && handshake_->revision == Revision::march2025;
            unanswered = co_await answerEach(*parsed.value, allowed, answerOne, shared_.maxResultSize, out);
        } else if (auto failure = read(*parsed.value, message)) {
            unanswered = Unanswered{*std::move(failure)};
        } else {
            unanswered = co_await answer(message, out);
        }
        if (unanswered) writeError(out, message.id, unanswered->error);
        if (!out.empty()) writeLine(out);
    }

    RpcFailure read(json::Value value, Message& message) {
        auto failure = readMessage(value, message);
        if (!failure) failure = settleRevision(message, handshake_ ? handshake_->revision : Revision::november2025);
        if (failure || isModern(message.revision)) return failure;
        if (message.method == "initialize") handshake_.emplace(message);
        if (message.method == "notifications/initialized" && !std::exchange(listening_, true)) {
            Hub::Interest interest{.client = client_};
            interest.lists.set();
            start(relay(std::make_shared<Hub::Subscription>(shared_.hub, loop_, std::move(interest)), {}));
        }
        return std::nullopt;
    }

    Answer answer(const Message& message, std::string& out) {
        if (message.kind != Message::Kind::request) {
            shared_.hub.take(message, client_);
            co_return std::nullopt;
        }
        const Hub::Running running(shared_.hub, client_, message.id);
        StdioPeer peer(inputEnded_.get_token());
        peer.client = client_;
        if (handshake_) peer.capabilities = handshake_->capabilities;
        if (message.method != "initialize") peer.stop = running.token();

        std::optional<Unanswered> unanswered;
        const Console::Work work = [&](const View& view, Session& session) -> Task<> {
            const Context context{message, session, peer, shared_, out};
            unanswered = co_await static_cast<const HttpView&>(view).server().answer(context);
        };
        do {
            if (const Failure failure = co_await console_.enter(path, work)) unanswered = refusal(*failure);
        } while (std::exchange(peer.again, false));

        if (peer.followed) {
            co_await relay(peer.followed, peer.stop);
            out = farewell(*peer.followed);
        }
        if (!peer.stop.stop_requested()) co_return unanswered;
        out.clear();
        co_return std::nullopt;
    }

    Task<> relay(std::shared_ptr<Hub::Subscription> subscription, std::stop_token cancelled) {
        const auto close = [&] { subscription->mailbox.close(); };
        const std::stop_callback onCancel(cancelled, close);
        const std::stop_callback onEnd(inputEnded_.get_token(), close);
        for (auto state = Mailbox::State::open; state == Mailbox::State::open;) {
            const auto delivery = co_await subscription->mailbox.take(std::chrono::hours(1));
            if (cancelled.stop_requested()) break;
            for (const auto& message : delivery.messages) writeLine(message);
            state = delivery.state;
        }
    }

    Console& console_;
    Shared& shared_;
    boost::asio::any_io_executor loop_;
    InputLines input_;
    std::string client_;
    std::optional<Handshake> handshake_;
    bool listening_ = false;
    std::stop_source inputEnded_;
    std::size_t tasks_ = 0;
    Signal idle_;
};

}  // namespace

Task<> serveStdio(Console& console, Shared& shared) {
    const auto loop = co_await boost::asio::this_coro::executor;
    Stdio stdio(console, shared, loop);
    co_await stdio.run();
}

}  // namespace howdah::mcp
