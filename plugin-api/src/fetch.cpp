#include <howdah/fetch.hpp>
#include <howdah/text.hpp>

#include <Poco/Net/HTTPRequest.h>
#include <Poco/Net/HTTPResponse.h>
#include <Poco/Net/HTTPSClientSession.h>
#include <Poco/URI.h>
#include <sys/socket.h>
#include <boost/url/parse.hpp>

#include <algorithm>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

namespace howdah {
namespace {

namespace net = Poco::Net;
using Clock = std::chrono::steady_clock;

/// OpenSSL checks the name. Poco's own check trusts DNS for addresses, and knows no IP entries in a certificate.
net::Context::Ptr tlsFor(const std::string& host) {
    constexpr std::size_t mostKept = 16;
    static std::mutex mutex;
    static TextMap<net::Context::Ptr> contexts;
    const std::lock_guard lock(mutex);
    if (const auto kept = contexts.find(host); kept != contexts.end()) return kept->second;
    if (contexts.size() >= mostKept) contexts.clear();

    net::Context::Ptr context =
        new net::Context(net::Context::TLS_CLIENT_USE, "", net::Context::VERIFY_RELAXED, 9, true, "DEFAULT");
    context->enableExtendedCertificateVerification(false);
    SSL_CTX_set_verify(context->sslContext(), SSL_VERIFY_PEER, nullptr);
    auto* wanted = SSL_CTX_get0_param(context->sslContext());
    if (X509_VERIFY_PARAM_set1_ip_asc(wanted, host.c_str()) != 1 &&
        (host.empty() || X509_VERIFY_PARAM_set1_host(wanted, host.c_str(), 0) != 1)) {
        throw FetchError("the URL has no host");
    }
    return contexts[host] = context;
}

std::unique_ptr<net::HTTPClientSession> sessionFor(const Poco::URI& url) {
    if (url.getScheme() == "http") return std::make_unique<net::HTTPClientSession>(url.getHost(), url.getPort());
    if (url.getScheme() != "https") throw FetchError("the URL must start with http:// or https://");
    return std::make_unique<net::HTTPSClientSession>(url.getHost(), url.getPort(), tlsFor(url.getHost()));
}

/// Poco's time limit is for each read, so a server that drips could go on for ever. This cuts it off.
std::jthread cutOffAt(Clock::time_point deadline, int socket) {
    return std::jthread([deadline, socket](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_until(lock, stop, deadline, [] { return false; });
        if (!stop.stop_requested()) shutdown(socket, SHUT_RDWR);
    });
}

void readBody(std::istream& stream, const Fetch& request, std::string& body) {
    stream.exceptions(std::ios::badbit);
    while (stream.peek() != std::istream::traits_type::eof()) {
        const auto size = body.size();
        const auto available = stream.rdbuf()->in_avail();
        body.resize(size + static_cast<std::size_t>(available));
        stream.read(&body[size], available);
        if (body.size() > request.maxSize) throw FetchTooLarge();
        if (request.enough && request.enough(body)) return;
    }
}

Fetched exchange(const Fetch& request) {
    const Poco::URI url(request.url);
    const auto session = sessionFor(url);
    const auto left = std::max<Clock::duration>(request.deadline - Clock::now(), std::chrono::milliseconds(1));
    session->setTimeout(Poco::Timespan(left / std::chrono::microseconds(1)));

    // Poco would decode a %2F in the path.
    const auto written = boost::urls::parse_uri(request.url);
    const auto target = written ? std::string(written->encoded_target()) : url.getPathAndQuery();
    net::HTTPRequest head(request.method, target.starts_with('/') ? target : "/" + target, net::HTTPMessage::HTTP_1_1);
    for (const auto& header : request.headers) {
        if (!isWord(header.name, "_-") || header.value.find_first_of({"\r\n\0", 3}) != std::string::npos) {
            throw FetchError("the header " + excerpt(header.name) + " cannot be sent as it is");
        }
        head.set(header.name, header.value);
    }
    if (!request.body.empty()) head.setContentLength64(static_cast<Poco::Int64>(request.body.size()));
    std::ostream& upload = session->sendRequest(head);
    const auto guard = cutOffAt(request.deadline, session->socket().impl()->sockfd());
    upload << request.body;

    net::HTTPResponse response;
    std::istream& download = session->receiveResponse(response);
    Fetched fetched{response.getStatus()};
    for (const auto& field : response) fetched.headers.push_back({lower(field.first), field.second});
    readBody(download, request, fetched.body);
    return fetched;
}

}  // namespace

std::string Fetched::header(std::string_view name) const {
    const auto field = std::ranges::find(headers, name, &Header::name);
    return field == headers.end() ? "" : field->value;
}

Fetched fetch(const Fetch& request) {
    try {
        auto fetched = exchange(request);
        if (Clock::now() < request.deadline) return fetched;
    } catch (const Poco::Exception& error) {
        if (Clock::now() < request.deadline) throw FetchError(error.name());
    }
    throw FetchError("there was no answer in time");
}

bool isSecureUrl(const std::string& url) {
    try {
        const Poco::URI parsed(url);
        net::IPAddress address;
        const bool local = parsed.getHost() == "localhost" ||
                           (net::IPAddress::tryParse(parsed.getHost(), address) && address.isLoopback());
        return parsed.getScheme() == "https" || (parsed.getScheme() == "http" && local);
    } catch (const Poco::SyntaxException&) {
        return false;
    }
}

}  // namespace howdah
