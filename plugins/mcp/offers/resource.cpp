#include "offers/resource.hpp"

#include "protocol/reply.hpp"

#include <howdah/crypto.hpp>

#include <fmt/format.h>
#include <howdah/route.hpp>
#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::mcp {
namespace {

std::string usualMediaType(const Routine& routine) {
    const Content content = contentOf(routine);
    if (content == Content::nothing) throw Fault("A resource needs a result.", "Return text, bytea, json or rows.");
    if (content == Content::raw) return routine.raw.separator == "," ? "text/csv" : "text/plain";
    return std::string(cut(mediaTypeOf(content), ';').first);
}

}  // namespace

Resource::Resource(const Routine& served)
    : Offer(served), uri(firstWordAndRest(served.annotation("mcp_resource")->text).first), pattern(uri) {
    const Annotation& line = *served.annotation("mcp_resource");
    const auto usual = usualMediaType(served);
    if (mediaType.empty()) mediaType = usual;
    for (const auto& variable : pattern.variables()) {
        const auto index = served.findParameter(variable.name);
        if (!index || !takes(*index) || std::ranges::count(parameters, *index) > 0) {
            throw Fault(fmt::format("{{{}}} is not a parameter that the URI can give.", variable.name),
                        "Name one that callers send, once.", line.line);
        }
        parameters.push_back(*index);
    }
    for (std::size_t i = 0; i < argumentNames.size(); ++i) {
        if (!takes(i) || served.parameters[i].optional || std::ranges::count(parameters, i) > 0) continue;
        throw Fault(fmt::format("The URI gives no value for {}.", argumentNames[i]),
                    fmt::format("Add {{{}}} to it, or give the parameter a default.", argumentNames[i]), line.line);
    }

    auto description = firstWordAndRest(line.text).second;
    if (description.empty()) description = served.prose.empty() ? served.name : served.prose;
    define(description, [&](json::Writer& out, Revision) {
        out.key(isTemplate() ? "uriTemplate" : "uri").string(uri).key("mimeType").string(mediaType);
    });
}

std::optional<std::vector<Argument>> Resource::argumentsIn(std::string_view wanted) const {
    auto values = pattern.match(wanted);
    if (!values) return std::nullopt;
    std::vector<Argument> arguments;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        arguments.push_back({argumentNames[parameters[i]], Argument::Form::text, {}, std::move((*values)[i])});
    }
    return arguments;
}

void Resource::writeResult(const Message& request, std::string_view wanted, std::string_view result,
                           std::string& out) const {
    ResultReply reply(out, request);
    reply.out.key("contents").beginArray().beginObject().key("uri").string(wanted).key("mimeType").string(mediaType);
    if (contentOf(*routine) == Content::bytes) {
        reply.out.key("blob").string(toBase64(result));
    } else {
        reply.out.key("text").string(result);
    }
    reply.out.endObject().endArray();
    reply.neverCache();
    reply.finish();
}

}  // namespace howdah::mcp
