#include "document.hpp"

#include "operation.hpp"

#include <howdah/text.hpp>

#include <algorithm>
#include <map>

namespace howdah::openapi {
namespace {

constexpr std::string_view schemas = R"({
"Problem":{"type":"object","required":["title","status"],"properties":{"title":{"type":"string"},"status":{"type":"integer"},
"detail":{"type":"string","description":"The SQLSTATE."},"hint":{"type":"string"},"sqlDetail":{"type":"string"},
"warnings":{"type":"array","items":{"type":"string"}},"reference":{"type":"string","description":"Where the log has the cause."}}},
"Token":{"type":"object","properties":{"accessToken":{"type":"string"},"tokenType":{"type":"string"},"expiresIn":{"type":"integer"}}}})";

constexpr std::string_view responses = R"({"Problem":{"description":"The call was refused, or it failed.",
"content":{"application/problem+json":{"schema":{"$ref":"#/components/schemas/Problem"}}}}})";

/// OpenAPI allows no two paths that differ only in their placeholders' names, so the first route's names stand.
struct Path {
    std::string text;
    std::vector<std::string_view> placeholders;
    std::map<std::string, std::vector<Form>> verbs;
};

std::map<std::string, Path> pathsOf(std::span<const Routine* const> routines, std::string_view prefix) {
    std::map<std::string, Path> byShape;
    for (const Routine* routine : routines) {
        const auto written = pathOf(*routine, prefix);
        const auto pieces = split(written, "/");
        const auto segments = segmentsOf(written, *routine);
        Path path;
        std::string shape;
        for (std::size_t depth = 0;; ++depth) {
            if (depth == segments.size() || segments[depth].optional) {
                byShape.try_emplace(shape, path)
                    .first->second.verbs[lower(routine->endpoint.verb)]
                    .push_back({routine, segments, depth});
            }
            if (depth == segments.size()) break;
            const auto index = segments[depth].parameter;
            path.placeholders.push_back(index ? routine->parameters[*index].name : std::string_view());
            path.text += "/" + (index ? "{" + routine->parameters[*index].name + "}" : std::string(pieces[depth]));
            shape += "/" + (index ? "{}" : segments[depth].literal);
        }
    }
    return byShape;
}

std::map<std::string, std::string> securitySchemes(const Options& options, const Error& challenge) {
    std::map<std::string, std::string> schemes;
    for (const auto& header : challenge.headers) {
        if (header.value.starts_with("Basic"))
            schemes["login"] = R"({"type":"http","scheme":"basic","description":"A PostgreSQL name and password."})";
        if (header.value.starts_with("Bearer"))
            schemes["token"] = R"({"type":"http","scheme":"bearer","bearerFormat":"JWT"})";
    }
    if (options.issuer.starts_with("http")) {
        json::Writer out(schemes["oauth"]);
        out.beginObject().key("type").string("openIdConnect");
        out.key("openIdConnectUrl")
            .string(std::string(trim(options.issuer, "/")) + "/.well-known/openid-configuration")
            .endObject();
    }
    return schemes;
}

}  // namespace

std::string writeDocument(std::span<const Routine* const> routines, const Options& options, const Error& challenge) {
    std::string text;
    json::Writer out(text);
    out.beginObject().key("openapi").string("3.1.0");
    out.key("info").beginObject().key("title").string(options.title).key("version").string(options.version).endObject();

    TextMap<int> uses;
    out.key("paths").beginObject();
    for (const auto& entry : pathsOf(routines, options.prefix)) {
        const Path& path = entry.second;
        out.key(path.text.empty() ? "/" : path.text).beginObject();
        for (const auto& verb : path.verbs) {
            auto id = camelCase(verb.second.front().routine->name);
            // A name in camel case has no underscore of its own.
            if (const int use = ++uses[id]; use > 1) id += "_" + std::to_string(use);
            writeOperation(out.key(verb.first), verb.second, path.placeholders, id);
        }
        out.endObject();
    }
    out.endObject();

    const auto schemes = securitySchemes(options, challenge);
    out.key("security").beginArray();
    for (const auto& scheme : schemes) out.beginObject().key(scheme.first).raw("[]").endObject();
    out.endArray().key("components").beginObject().key("securitySchemes").beginObject();
    for (const auto& scheme : schemes) out.key(scheme.first).raw(scheme.second);
    out.endObject().key("schemas").raw(schemas).key("responses").raw(responses).endObject().endObject();
    return text;
}

}  // namespace howdah::openapi
