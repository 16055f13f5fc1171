#include "db/connection.hpp"

#include "io/measures.hpp"

#include <howdah/signal.hpp>

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include <array>
#include <cstring>
#include <thread>

namespace howdah::host {

namespace asio = boost::asio;

namespace {

/// Replacing the connection bounds its statements here and in PostgreSQL, those of old catalogs included.
constexpr std::size_t mostPreparations = 1000;
/// libpq's buffers never shrink, so a connection that has carried more than this at once is replaced too.
constexpr std::size_t largeMessage = std::size_t{4} << 20U;

int unreadBytes(const PGconn* connection) {
    int count = 0;
    ioctl(PQsocket(connection), FIONREAD, &count);
    return count;
}

}  // namespace

/// Waits on libpq's socket. Its handlers share it, as they may run after the connection is gone.
class Connection::Socket : public std::enable_shared_from_this<Socket> {
public:
    Socket(const LoopExecutor& loop, int descriptor) : descriptor_(loop, dup(descriptor)), timer_(loop) {}

    Task<> wait(bool alsoForWriting) {
        if (!std::exchange(reading_, true)) descriptor_.async_wait(Descriptor::wait_read, waker(reading_));
        if (alsoForWriting && !std::exchange(writing_, true)) {
            descriptor_.async_wait(Descriptor::wait_write, waker(writing_));
        }
        // The timer runs on across waits, so that a busy connection sets it only once for each tick.
        if (!std::exchange(ticking_, true)) {
            timer_.expires_after(tick);
            timer_.async_wait(waker(ticking_));
        }
        return woken_.wait();
    }

    void close() {
        boost::system::error_code ignored;
        descriptor_.close(ignored);
        timer_.cancel();
    }

    bool readable = false;

private:
    using Descriptor = asio::posix::stream_descriptor;

    struct Waker {
        void operator()(boost::system::error_code /*closed*/) const {
            *armed = false;
            socket->readable = armed == &socket->reading_;
            socket->woken_.notify();
        }
        std::shared_ptr<Socket> socket;
        bool* armed;
    };
    Waker waker(bool& armed) { return {shared_from_this(), &armed}; }

    Descriptor descriptor_;
    asio::steady_timer timer_;
    Signal woken_;
    bool reading_ = false;
    bool writing_ = false;
    bool ticking_ = false;
};

Connection::Connection(const LoopExecutor& loop, PgConnection handle, Life life, Clock::duration roundTrip)
    : handle_(std::move(handle)),
      socket_(std::make_shared<Socket>(loop, PQsocket(handle_.get()))),
      life_(life),
      roundTrip_(roundTrip),
      cancels_(PQgetCancel(handle_.get()), PQfreeCancel) {
    broken_ = PQsetnonblocking(handle_.get(), 1) != 0 || PQenterPipelineMode(handle_.get()) != 1;
    const auto receive = [](void* self, const PGresult* notice) {
        auto* connection = static_cast<Connection*>(self);
        connection->readsOfReply_ = connection->bytesOfReply_ = 0;
        if (connection->noticeSink_ != nullptr) connection->noticeSink_->notice(ServerMessage(notice));
    };
    PQsetNoticeReceiver(handle_.get(), receive, this);
    if (life_ != Life::singleUse) ++readings().poolOpen;
}

Connection::~Connection() {
    socket_->close();
    if (life_ != Life::singleUse) --readings().poolOpen;
}

void Connection::send(const Statement& statement, Tag tag, std::span<const char* const> values, std::string_view role) {
    const int count = static_cast<int>(values.size());
    for (const char* value : values) {
        if (value != nullptr && std::strlen(value) > largeMessage) retire();
    }
    if (statement.prepared && life_ == Life::pooled) {
        const char* name = prepare(statement, tag, role).c_str();
        expect(PQsendQueryPrepared(handle_.get(), name, count, values.data(), nullptr, nullptr, 0), {tag});
        return;
    }
    const Oid* types = statement.types.empty() ? nullptr : statement.types.data();
    expect(PQsendQueryParams(handle_.get(), statement.text.c_str(), count, types, values.data(), nullptr, nullptr, 0),
           {tag});
}

const std::string& Connection::prepare(const Statement& statement, Tag tag, std::string_view role) {
    const auto [entry, isNew] = prepared_.try_emplace(Key(statement.id, role));
    std::string& name = entry->second.name;
    if (isNew) {
        name = "h" + std::to_string(++preparations_);
        if (preparations_ >= mostPreparations) retire();
        const int count = static_cast<int>(statement.types.size());
        expect(PQsendPrepare(handle_.get(), name.c_str(), statement.text.c_str(), count, statement.types.data()),
               {tag, entry->first});
    }
    return name;
}

void Connection::describe(const Statement& statement, Tag tag) {
    expect(PQsendPrepare(handle_.get(), "", statement.text.c_str(), 0, nullptr), {tag, Key()});
    expect(PQsendDescribePrepared(handle_.get(), ""), {tag});
}

void Connection::sync() {
    expect(PQpipelineSync(handle_.get()), {{Tag::Part::sync}});
    lastSync_ = Clock::now();
}

void Connection::expect(int sent, Expected expected) {
    if (sent != 1) broken_ = true;
    expected_.push_back(std::move(expected));
}

std::optional<Connection::Reply> Connection::poll() {
    while (pending()) {
        Expected& head = expected_.front();
        // libpq takes this only before it has looked at any of the statement's input.
        if (!std::exchange(head.started, true) && head.tag.rowByRow && !head.preparing) {
            PQsetSingleRowMode(handle_.get());
        }
        if (PQisBusy(handle_.get()) == 1) break;
        if (PgResult result{PQgetResult(handle_.get())}) {
            if (auto reply = sort(std::move(result))) return reply;
        } else if (PQstatus(handle_.get()) != CONNECTION_OK) {
            broken_ = true;
        } else if (head.tag.part != Tag::Part::sync) {
            expected_.pop_front();
        }
    }
    return std::nullopt;
}

std::optional<Connection::Reply> Connection::sort(PgResult result) {
    readsOfReply_ = bytesOfReply_ = 0;
    const Expected& head = expected_.front();
    const auto status = PQresultStatus(result.get());
    if (head.preparing && status != PGRES_COMMAND_OK) prepared_.erase(*head.preparing);
    switch (status) {
    case PGRES_PIPELINE_SYNC:
        expected_.pop_front();
        return std::nullopt;
    case PGRES_PIPELINE_ABORTED:
        return std::nullopt;
    case PGRES_FATAL_ERROR:
        broken_ = ServerMessage(result.get()).endsConnection();
        return Reply{head.tag, std::move(result)};
    case PGRES_COPY_IN:
    case PGRES_COPY_OUT:
    case PGRES_COPY_BOTH:
        // A pipeline cannot leave this state.
        broken_ = true;
        return Reply{head.tag, std::move(result)};
    default:
        if (head.preparing) return std::nullopt;
        if (PQresultMemorySize(result.get()) > largeMessage) retire();
        return Reply{head.tag, std::move(result)};
    }
}

Task<> Connection::wait() {
    const int unsent = PQflush(handle_.get());
    // While it sends, libpq may read as well, and then the socket has nothing more to announce.
    if (unsent >= 0 && PQisBusy(handle_.get()) == 0) co_return;
    socket_->readable = holdsDecrypted(handle_.get());
    if (unsent >= 0 && !socket_->readable) co_await socket_->wait(unsent == 1);
    // libpq does not say how much it holds. Asking the socket costs a system call, so small replies are spared it.
    const bool counting = socket_->readable && ++readsOfReply_ > 1;
    const int before = counting ? unreadBytes(handle_.get()) : 0;
    broken_ = broken_ || unsent < 0 || (socket_->readable && PQconsumeInput(handle_.get()) != 1);
    if (counting) bytesOfReply_ += static_cast<std::size_t>(std::max(0, before - unreadBytes(handle_.get())));
}

Task<bool> Connection::answers(Clock::duration patience) {
    sync();
    const bool answered = co_await discardReplies(patience);
    broken_ = !answered;
    co_return answered;
}

Task<bool> Connection::discardReplies(Clock::duration patience) {
    const auto deadline = Clock::now() + patience + 2 * roundTrip_;
    bool failed = false;
    while (pending()) {
        if (const auto reply = poll()) {
            failed = failed || reply->failed();
        } else if (pending()) {
            if (Clock::now() >= deadline) co_return false;
            co_await wait();
        }
    }
    co_return !failed && !broken_;
}

void Connection::cancel() {
    if (cancelling()) return;
    // PQcancel blocks with no time limit, so nothing waits for its thread.
    std::thread([request = cancels_] {
        std::array<char, 256> error{};
        PQcancel(request.get(), error.data(), error.size());
    }).detach();
}

bool Connection::verified(const Statement& statement, std::string_view role) const {
    const auto entry = prepared_.find(Key(statement.id, role));
    return entry != prepared_.end() && entry->second.verified;
}

void Connection::markVerified(const Statement& statement, std::string_view role) {
    const auto entry = prepared_.find(Key(statement.id, role));
    if (entry != prepared_.end()) entry->second.verified = true;
}

bool Connection::quiet() const {
    char byte = 0;
    return recv(PQsocket(handle_.get()), &byte, 1, MSG_PEEK | MSG_DONTWAIT) < 0 && errno == EAGAIN;
}

}  // namespace howdah::host
