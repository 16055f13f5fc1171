#include "http/response_head.hpp"

#include <Poco/Net/HTTPResponse.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

namespace howdah::host {
namespace {

/// The fields that every response has, made once a second.
const std::string& commonFields() {
    thread_local std::time_t madeAt = 0;
    thread_local std::string fields;
    if (const auto now = std::time(nullptr); now != madeAt) {
        madeAt = now;
        fields = fmt::format("Date: {:%a, %d %b %Y %T} GMT\r\nX-Content-Type-Options: nosniff\r\n", fmt::gmtime(now));
    }
    return fields;
}

void appendField(std::string& out, std::string_view name, std::string_view value) {
    const auto start = static_cast<std::ptrdiff_t>(out.size());
    out.append(name).append(": ").append(value);
    // Whatever a field holds, it stays one field.
    std::replace_if(
        out.begin() + start, out.end(), [](unsigned char c) { return c < 0x20 || c == 0x7F; }, ' ');
    out += "\r\n";
}

}  // namespace

void appendHead(std::string& out, const Response& response, Framing framing, std::string_view requestId) {
    using Poco::Net::HTTPResponse;
    out.append("HTTP/1.1 ").append(fmt::format_int(response.status).c_str()).append(" ");
    out.append(HTTPResponse::getReasonForStatus(static_cast<HTTPResponse::HTTPStatus>(response.status))).append("\r\n");
    out += commonFields();
    if (!requestId.empty()) out.append("X-Request-Id: ").append(requestId).append("\r\n");
    for (const auto& header : response.headers) appendField(out, header.name, header.value);
    if (!response.contentType.empty()) appendField(out, "Content-Type", response.contentType);

    if (framing.body == Framing::Body::chunked) out += "Transfer-Encoding: chunked\r\n";
    if (framing.body == Framing::Body::counted && response.status != 204 && response.status != 304) {
        out.append("Content-Length: ").append(fmt::format_int(response.body.size()).c_str()).append("\r\n");
    }
    if (!framing.keepAlive) out += "Connection: close\r\n";
    if (framing.keepAlive && !framing.http11) out += "Connection: keep-alive\r\n";
    out += "\r\n";
}

}  // namespace howdah::host
