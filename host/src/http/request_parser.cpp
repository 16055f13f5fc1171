#include "http/request_parser.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>
#include <boost/beast/http/basic_parser.hpp>

#include <optional>

namespace howdah::host {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using BeastView = boost::beast::string_view;

/// A large request's buffers are not kept for the next one.
constexpr std::size_t keptSize = 4096;

/// What outlasts a parser, so that a connection's requests reuse its memory.
struct Storage {
    Request request;
    /// The method, the target, then each field's name and value, end to end.
    std::string head;
    std::vector<std::size_t> lengths;
};

class Parser final : public http::basic_parser<true> {
public:
    explicit Parser(Storage& storage) : storage_(storage) {}

    bool http11 = true;
    bool expectsContinue = false;
    /// Set if the head is well-formed, but cannot be served.
    const char* objection = nullptr;

private:
    void keep(BeastView text) {
        storage_.head.append(text.data(), text.size());
        storage_.lengths.push_back(text.size());
    }

    void on_request_impl(http::verb /*verb*/, BeastView method, BeastView target, int version,
                         error_code& /*ec*/) override {
        http11 = version >= 11;
        keep(method);
        keep(target);
    }

    void on_field_impl(http::field field, BeastView name, BeastView value, error_code& /*ec*/) override {
        // Trailers are dropped.
        if (headEnded_) return;
        keep(name);
        keep(value);
        if (field == http::field::host) ++hosts_;
        if (field == http::field::authorization && ++credentials_ > 1) objection = "It has two Authorization headers.";
        if (field == http::field::expect) expectsContinue = http11 && equalsIgnoringCase(value, "100-continue");
        if (field == http::field::transfer_encoding && !equalsIgnoringCase(value, "chunked")) {
            objection = "Its Transfer-Encoding is not chunked.";
        }
        if (field == http::field::content_encoding && !equalsIgnoringCase(value, "identity")) {
            objection = "Its body is compressed.";
        }
    }

    void on_header_impl(error_code& /*ec*/) override {
        headEnded_ = true;
        if (hosts_ > 1 || (hosts_ == 0 && http11)) objection = "It must have exactly one Host header.";
        std::string_view rest = storage_.head;
        auto length = storage_.lengths.begin();
        const auto next = [&] {
            const auto piece = rest.substr(0, *length++);
            rest.remove_prefix(piece.size());
            return piece;
        };
        Request& request = storage_.request;
        request.method = next();
        std::tie(request.path, request.query) = cut(next(), '?');
        // A proxy may send the whole URL.
        if (const auto scheme = request.path.find("://");
            !request.path.starts_with('/') && scheme != std::string_view::npos) {
            const auto slash = request.path.find('/', scheme + 3);
            request.path = slash == std::string_view::npos ? "/" : request.path.substr(slash);
        }
        while (length != storage_.lengths.end()) request.headers.push_back({next(), next()});
    }

    std::size_t on_body_impl(BeastView body, error_code& /*ec*/) override {
        storage_.request.body.append(body.data(), body.size());
        return body.size();
    }
    std::size_t on_chunk_body_impl(std::uint64_t /*remain*/, BeastView body, error_code& ec) override {
        return on_body_impl(body, ec);
    }
    void on_response_impl(int /*code*/, BeastView /*reason*/, int /*version*/, error_code& /*ec*/) override {}
    void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, error_code& /*ec*/) override {}
    void on_chunk_header_impl(std::uint64_t /*size*/, BeastView /*extensions*/, error_code& /*ec*/) override {}
    void on_finish_impl(error_code& /*ec*/) override {}

    Storage& storage_;
    int hosts_ = 0;
    int credentials_ = 0;
    bool headEnded_ = false;
};

Error malformed(std::string_view why) {
    return {.status = 400, .cause = fmt::format("The request is not valid HTTP/1.1. {}", why)};
}

Error tooLarge(int status, std::string_view part, std::size_t limit, std::string_view setting) {
    return {.status = status,
            .cause = fmt::format("The request's {} is larger than {}.", part, formatSize(limit)),
            .fix = fmt::format("Send less, or have the operator raise [server] {}.", setting)};
}

}  // namespace

class RequestParser::Impl {
public:
    explicit Impl(const Limits& allowed) : limits(allowed) {}

    const Limits& limits;
    Storage storage;
    std::optional<Parser> parser;
    std::size_t headBytes = 0;
    Failure failure;
};

RequestParser::RequestParser(const Limits& limits) : impl_(std::make_unique<Impl>(limits)) {}
RequestParser::~RequestParser() = default;

void RequestParser::reset() {
    Storage& storage = impl_->storage;
    if (storage.head.capacity() + storage.request.body.capacity() > keptSize) {
        // Assigning an empty string would keep the memory.
        const Storage large = std::move(storage);
        storage = {};
    }
    storage.head.clear();
    storage.lengths.clear();
    storage.request.headers.clear();
    storage.request.body.clear();
    storage.request.method = {};
    impl_->headBytes = 0;
    Parser& parser = impl_->parser.emplace(storage);
    parser.header_limit(static_cast<std::uint32_t>(impl_->limits.headSize));
    parser.body_limit(impl_->limits.bodySize);
}

std::size_t RequestParser::feed(std::string_view input) {
    Parser& parser = *impl_->parser;
    const Limits& limits = impl_->limits;
    // Some clients send a line end after a body.
    std::size_t used = parser.got_some() ? 0 : std::min(input.find_first_not_of("\r\n"), input.size());
    error_code error;
    while (used < input.size() && !parser.is_done() && !error && parser.objection == nullptr) {
        const bool inHead = !parser.is_header_done();
        const auto taken = parser.put(boost::asio::buffer(input.substr(used)), error);
        used += taken;
        if (inHead) impl_->headBytes += taken;
    }

    const bool waiting = error == http::error::need_more;
    const auto held = waiting ? input.size() - used : 0;
    if (error == http::error::header_limit ||
        (parser.is_header_done() ? 0 : held) + impl_->headBytes > limits.headSize || held > limits.headSize) {
        impl_->failure = tooLarge(431, "head", limits.headSize, "max_header_size");
    } else if (error == http::error::body_limit) {
        impl_->failure = tooLarge(413, "body", limits.bodySize, "max_body_size");
    } else if (error && !waiting) {
        impl_->failure = malformed(fmt::format("The parser says: {}.", error.message()));
    } else if (parser.objection != nullptr) {
        impl_->failure = malformed(parser.objection);
    } else if (waiting && !parser.is_header_done()) {
        // Beast waits for a blank line with CRLF before it looks, which TLS or a bare line feed never brings.
        const auto rest = input.substr(used);
        const bool binary = used == 0 && impl_->headBytes == 0 && !isLetter(rest.front());
        if (binary || rest.find("\n\n") != std::string_view::npos) {
            impl_->failure = malformed("It must be plain text, in lines that end with CRLF.");
        }
    }
    return used;
}

bool RequestParser::started() const {
    return impl_->parser->got_some();
}

bool RequestParser::done() const {
    return impl_->parser->is_done();
}

const Failure& RequestParser::failure() const {
    return impl_->failure;
}

bool RequestParser::takeExpectation() {
    return impl_->parser->is_header_done() && std::exchange(impl_->parser->expectsContinue, false);
}

bool RequestParser::keepAlive() const {
    return impl_->parser->keep_alive();
}

bool RequestParser::isHttp11() const {
    return impl_->parser->http11;
}

Request& RequestParser::request() {
    return impl_->storage.request;
}

}  // namespace howdah::host
