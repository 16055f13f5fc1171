#include "protocol/era.hpp"

#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::mcp {
namespace {

constexpr std::string_view versionHeader = "MCP-Protocol-Version";

RpcError unsupported(std::string_view requested) {
    RpcError error{Code::unsupportedRevision, fmt::format("Protocol version {} is not supported.", excerpt(requested)),
                   400};
    json::Writer data(error.data);
    data.beginObject().key("supported").strings(revisionNames).key("requested").string(excerpt(requested)).endObject();
    return error;
}

/// A header carries what is not plain ASCII as =?base64?...?=.
std::optional<std::string> decodeHeader(std::string_view value) {
    constexpr std::string_view opening = "=?base64?";
    if (!value.starts_with(opening) || !value.substr(opening.size()).ends_with("?=")) return std::string(value);
    return fromBase64(value.substr(opening.size(), value.size() - opening.size() - 2));
}

RpcFailure requireHeader(const Request& request, std::string_view name, std::string_view expected) {
    const auto value = request.header(name);
    if (value && (name == "Mcp-Name" ? decodeHeader(*value) == expected : *value == expected)) return std::nullopt;
    return RpcError{Code::headerMismatch,
                    fmt::format("The header {} must be {}, as in the body.", name, excerpt(expected)), 400};
}

RpcFailure checkMeta(const Message& message) {
    const auto level = message.meta.find(meta::logLevel);
    if (level && !logLevelNamed(level->string())) return RpcError{Code::invalidParams, "The log level is not known."};
    const bool complete =
        message.meta.string(meta::protocolVersion) && message.meta.get(meta::clientCapabilities).is(json::Kind::object);
    if (complete) return std::nullopt;
    return RpcError{Code::invalidParams,
                    fmt::format("params._meta must have {} and {}.", meta::protocolVersion, meta::clientCapabilities),
                    400};
}

RpcFailure checkModernRequest(const Message& message, const Request& request) {
    if (auto failure = checkMeta(message)) return failure;
    const auto version = message.meta.string(meta::protocolVersion);
    if (auto failure = requireHeader(request, versionHeader, *version)) return failure;
    if (auto failure = requireHeader(request, "Mcp-Method", message.method)) return failure;
    const bool named = message.method == "tools/call" || message.method == "prompts/get";
    if (named || message.method == "resources/read") {
        const auto name = message.params.string(named ? "name" : "uri");
        if (auto failure = name ? requireHeader(request, "Mcp-Name", *name) : std::nullopt) return failure;
    }
    if (revisionNamed(*version) != Revision::july2026) return unsupported(*version);
    return std::nullopt;
}

}  // namespace

RpcFailure settleRevision(Message& message, const Request& request, Revision agreed) {
    const auto header = request.header(versionHeader);
    const auto inHeader = revisionNamed(header.value_or(nameOf(agreed)));
    const bool describesItself = message.meta.find(meta::protocolVersion).has_value();
    const bool bothLegacy =
        header && inHeader && !isModern(*inHeader) && message.meta.string(meta::protocolVersion) == header;

    if (!describesItself || bothLegacy) {
        if (message.method == "initialize") {
            message.revision = negotiate(message);
            return std::nullopt;
        }
        if (!inHeader) return unsupported(*header);
        message.revision = *inHeader;
        if (!isModern(*inHeader)) return std::nullopt;
    }
    message.revision = Revision::july2026;
    if (message.kind == Message::Kind::response) {
        return RpcError{Code::invalidRequest, "In this protocol version a client sends no responses.", 400};
    }
    return message.kind == Message::Kind::request ? checkModernRequest(message, request) : std::nullopt;
}

RpcFailure settleRevision(Message& message, Revision agreed) {
    const auto version = message.meta.find(meta::protocolVersion);
    if (!version) {
        message.revision = message.method == "initialize" ? negotiate(message) : agreed;
        return std::nullopt;
    }
    message.revision = revisionNamed(version->string()).value_or(Revision::july2026);
    if (message.kind != Message::Kind::request || !isModern(message.revision)) return std::nullopt;
    if (auto failure = checkMeta(message)) return failure;
    return revisionNamed(version->string()) ? RpcFailure() : unsupported(version->string());
}

Revision negotiate(const Message& initialize) {
    const auto wanted = revisionNamed(initialize.params.string("protocolVersion").value_or(""));
    return wanted && !isModern(*wanted) ? *wanted : Revision::november2025;
}

}  // namespace howdah::mcp
