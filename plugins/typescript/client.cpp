#include "client.hpp"

#include "options.hpp"
#include "types.hpp"

#include <howdah/route.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace howdah::typescript {
namespace {

constexpr std::string_view runtime =
#include "runtime.ts.inc"
    ;

/// JavaScript's words, and the names that the runtime has or uses.
constexpr std::string_view reserved =
    "arguments await break case catch class const continue debugger default delete do else enum eval export extends "
    "false "
    "finally for function if implements import in instanceof interface let new null package private protected public "
    "return "
    "static super switch this throw true try typeof undefined var void while with yield bodyOf call callWithStatus "
    "config "
    "console crypto encodeURIComponent fetch listen parseJson problemOf resultOf setTimeout then urlOf";

/// Hands out names that are valid, and differ.
class Names {
public:
    Names() {
        for (const auto word : words(reserved)) taken_.emplace(word);
    }

    std::string take(std::string wanted) {
        std::ranges::replace_if(
            wanted, [](char c) { return !isLetter(c) && !isDigit(c); }, '_');
        auto base = camelCase(wanted);
        if (base.empty() || isDigit(base.front())) base.insert(0, "_");
        auto name = base;
        for (int number = 2; !taken_.insert(name).second; ++number) name = base + std::to_string(number);
        return name;
    }

private:
    std::set<std::string> taken_;
};

std::string pathLiteral(std::string_view path, const Routine& routine) {
    const auto pieces = split(path, "/");
    std::vector<std::string> parts;
    for (const auto& segment : segmentsOf(path, routine)) {
        parts.push_back(segment.parameter ? "[" + literalOf(routine.parameters[*segment.parameter].name) + "]"
                                          : literalOf(pieces[parts.size()]));
    }
    return fmt::format("[{}]", fmt::join(parts, ", "));
}

std::string routeLiteral(const Listing& route, std::string_view streamPath) {
    const Routine& routine = *route.routine;
    const Endpoint& endpoint = routine.endpoint;
    auto text = fmt::format(R"({{ verb: "{}", path: {}, result: "{}")", route.kind, pathLiteral(route.name, routine),
                            resultForm(routine));
    if (endpoint.input != Endpoint::Input::query) text += ", inBody: true";
    if (endpoint.bodyParameter) text += ", raw: " + literalOf(routine.parameters[*endpoint.bodyParameter].name);
    if (endpoint.queryNull == Endpoint::QueryNull::word) text += R"(, nullWord: "null")";
    std::map<std::string_view, std::vector<std::string>> json;
    for (const auto& parameter : routine.parameters) {
        const Type& type = *parameter.type;
        if (!parameter.fromRequest() || (type.element != nullptr ? *type.element : type).kind != Type::Kind::json)
            continue;
        json[type.element != nullptr ? "jsonItems" : "json"].push_back(literalOf(parameter.name));
    }
    for (const auto& list : json) text += fmt::format(", {}: [{}]", list.first, fmt::join(list.second, ", "));
    if (!streamPath.empty()) text += ", events: " + pathLiteral(streamPath, routine);
    return text + " }";
}

/// The `request` parameter, with a default if none of its members is required.
std::string requestParameter(const Listing& route, std::string_view indent) {
    const Routine& routine = *route.routine;
    const Endpoint& endpoint = routine.endpoint;
    const auto segments = segmentsOf(route.name, routine);
    std::string members;
    bool required = false;
    for (std::size_t i = 0; i < routine.parameters.size(); ++i) {
        const Parameter& parameter = routine.parameters[i];
        if (!parameter.fromRequest()) continue;
        const bool named = takesByName(routine, segments, i);
        const bool optional = parameter.optional && std::ranges::none_of(segments, [&](auto& each) {
                                  return each.parameter == i && !each.optional;
                              });
        // A segment of the path is one element of an array.
        const bool oneElement = !named && endpoint.bodyParameter != i && parameter.type->kind == Type::Kind::array;
        // In a query, empty text is text unless the routine says otherwise.
        const bool nullable =
            named && (endpoint.input != Endpoint::Input::query || endpoint.queryNull != Endpoint::QueryNull::none ||
                      parameter.type->kind != Type::Kind::text);
        const auto type = endpoint.bodyParameter == i && parameter.type->kind == Type::Kind::bytes
                              ? "ArrayBuffer | Blob | Uint8Array"
                              : inputType(oneElement ? *parameter.type->element : *parameter.type);
        const auto inner = fmt::format("{}  ", indent);
        members += remark(parameter.description, inner) + inner +
                   member(parameter.name, type + (nullable ? " | null" : ""), optional) + ";\n";
        required = required || !optional;
    }
    if (members.empty()) return "request: Record<string, never> = {}";
    return fmt::format("request: {{\n{}{}}}{}", members, indent, required ? "" : " = Object.create(null)");
}

std::string descriptionOf(const Listing& route) {
    const auto about = summaryOf(*route.routine);
    return fmt::format("{} {}{}{}", route.kind, route.name, about.empty() ? "" : ": ", about);
}

class Module {
public:
    /// The top level has no name. Any other is an object.
    explicit Module(std::string name) : name_(std::move(name)), indent_(name_.empty() ? "" : "  ") {}

    void add(const Listing& route, const Options& options, std::string_view streamPath) {
        const auto name = names.take(route.routine->name);
        const auto request = requestParameter(route, indent_);
        const auto literal = routeLiteral(route, streamPath);
        if (options.exportUrl) {
            write(names.take(name + "Url"), "The URL of " + descriptionOf(route), request, "string",
                  fmt::format("urlOf({}, request)", literal));
        }
        if (options.urlOnly) return;
        const auto hooks =
            fmt::format("{}{}{}", options.parseUrl ? " & UrlHook" : "", options.parseRequest ? " & RequestHook" : "",
                        streamPath.empty() ? "" : " & EventHook");
        const auto result =
            options.statusCode ? "WithStatus<" + resultType(*route.routine) + ">" : resultType(*route.routine);
        write(name, descriptionOf(route), fmt::format("{}, options: Options{} = {{}}", request, hooks),
              "Promise<" + result + ">",
              fmt::format("{}({}, request, options)", options.statusCode ? "callWithStatus" : "call", literal));
    }

    std::string text() const {
        return name_.empty() ? text_ : fmt::format("\nexport const {} = {{{}}};\n", name_, text_);
    }

    Names names;

private:
    void write(std::string_view name, std::string_view about, std::string_view parameters, std::string_view result,
               std::string_view value) {
        text_ += fmt::format("\n{0}{1}{2}{3}({4}): {5} {{\n{1}  return {6};\n{1}}}{7}\n", remark(about, indent_),
                             indent_, name_.empty() ? "export function " : "", name, parameters, result, value,
                             name_.empty() ? "" : ",");
    }

    std::string name_;
    std::string indent_;
    std::string text_;
};

}  // namespace

std::string writeClient(std::span<const Listing> listings) {
    std::map<const Routine*, std::string_view> streams;
    for (const auto& listing : listings) {
        if (listing.kind == "events") streams[listing.routine] = listing.name;
    }
    std::map<std::string, Module> modules;
    Module& top = modules.try_emplace("", "").first->second;
    for (const auto& listing : listings) {
        if (listing.kind != listing.routine->endpoint.verb) continue;
        const Options options(*listing.routine);
        if (!options.included) continue;
        if (!modules.contains(options.module)) modules.try_emplace(options.module, top.names.take(options.module));
        modules.at(options.module).add(listing, options, options.events ? streams[listing.routine] : "");
    }
    std::string text(runtime);
    for (const auto& entry : modules) text += entry.second.text();
    return text;
}

}  // namespace howdah::typescript
