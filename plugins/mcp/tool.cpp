#include "tool.hpp"

#include <howdah/schema.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace howdah::mcp {
namespace {

constexpr std::size_t longestName = 64;
/// Some clients drop a tool whose name, with the server's before it, reaches 60 characters.
constexpr std::size_t longestSafeName = 50;

std::string asKey(std::string_view name) {
    std::string key;
    for (const char c : name) {
        if ((c & 0xC0) != 0x80) key += isWord({&c, 1}, "_.-") ? c : '_';
    }
    return key.substr(0, longestName);
}

std::string toolName(const Routine& routine, Report& report) {
    const Annotation* stated = routine.annotation("mcp_name");
    auto name = asKey(stated != nullptr ? stated->text : routine.name);
    if (stated != nullptr && name != stated->text) {
        throw Fault(fmt::format("\"{}\" cannot be a tool's name.", stated->text),
                    "Use up to 64 letters, digits, underscores, hyphens and dots.", stated->line);
    }
    if (name.size() > longestSafeName) {
        report.warn(routine.place, fmt::format("Some clients hide a tool with a name as long as {}.", name),
                    fmt::format("Give it one of up to {} characters with @mcp_name.", longestSafeName));
    }
    return name;
}

std::string descriptionOf(const Routine& routine, Report& report) {
    for (const std::string_view keyword : {"mcp_description", "mcp"}) {
        const auto last =
            std::find_if(routine.annotations.rbegin(), routine.annotations.rend(),
                         [&](const Annotation& each) { return each.name == keyword && !each.text.empty(); });
        if (last != routine.annotations.rend()) return last->text;
    }
    if (!routine.prose.empty()) return routine.prose;
    report.warn(routine.place, "The tool has no description, so the routine's name stands in for one.",
                "Say what it does after @mcp.");
    return routine.name;
}

std::vector<std::string> argumentNamesOf(const Routine& routine) {
    std::vector<std::string> names;
    std::set<std::string> seen;
    for (const auto& parameter : routine.parameters) {
        const auto& name = names.emplace_back(
            asKey(parameter.name.starts_with('$') ? "arg" + parameter.name.substr(1) : parameter.name));
        if (!seen.insert(name).second) {
            throw Fault(fmt::format("Two parameters would be the tool's argument \"{}\".", name),
                        fmt::format("Rename one, as in @param {} other.", parameter.sqlName));
        }
    }
    return names;
}

void writeInputSchema(json::Writer& out, const Tool& tool) {
    std::vector<std::string_view> required;
    out.beginObject().key("type").string("object").key("properties").beginObject();
    for (std::size_t i = 0; const auto& parameter : tool.routine->parameters) {
        const auto& name = tool.argumentNames[i++];
        if (!parameter.fromRequest()) continue;
        schema::writeInput(out.key(name), parameter);
        if (!parameter.optional) required.push_back(name);
    }
    out.endObject();
    if (!required.empty()) out.key("required").strings(required);
    out.endObject();
}

void writeOutputSchema(json::Writer& out, const Tool& tool) {
    out.beginObject().key("type").string("object").key("properties");
    if (tool.wrapper.empty()) {
        schema::writeProperties(out, *tool.routine);
    } else {
        schema::writeResult(out.beginObject().key(tool.wrapper), tool.routine->steps.front().result);
        out.endObject();
    }
    out.endObject();
}

Keyword exposing(std::vector<std::string> names, Keyword::Form form, std::string example) {
    return {.names = std::move(names), .form = form, .example = std::move(example), .needsAt = true, .exposes = true};
}

}  // namespace

std::vector<Keyword> toolKeywords() {
    return {
        exposing({"mcp"}, Keyword::Form::optionalText, "@mcp Look up an order"),
        exposing({"mcp_description", "mcp_desc"}, Keyword::Form::text, "@mcp_description Look up an order"),
        exposing({"mcp_name"}, Keyword::Form::word, "@mcp_name find_order"),
    };
}

bool Tool::isWanted(const Routine& routine) {
    return routine.annotation("mcp") != nullptr || routine.annotation("mcp_description") != nullptr ||
           routine.annotation("mcp_name") != nullptr;
}

Tool::Tool(const Routine& served, Report& report)
    : routine(&served), name(toolName(served, report)), argumentNames(argumentNamesOf(served)) {
    if (served.access.httpOnly) {
        throw Fault("A routine with @login, @logout or @basic_auth cannot be a tool.",
                    "Remove its @mcp lines. To protect a tool, use @authorize.");
    }
    const Content content = contentOf(served);
    structured = content != Content::nothing && content != Content::raw;
    const Result& result = served.steps.front().result;
    if (!served.keyed && result.isList()) wrapper = "items";
    if (!served.keyed && !result.isList() && result.row == Result::Row::value) wrapper = "value";
    if (!served.endpoint.exposed) report.note(served.place, "It is an MCP-only tool, with no HTTP route.");
    define(descriptionOf(served, report));
}

void Tool::define(const std::string& description) {
    json::Writer out(definition_);
    out.beginObject().key("name").string(name).key("description").string(description);
    writeInputSchema(out.key("inputSchema"), *this);
    out.key("annotations").beginObject().key("readOnlyHint").boolean(routine->readOnly());
    if (!routine->readOnly() && routine->endpoint.verb == "DELETE") out.key("destructiveHint").boolean(true);
    out.endObject();
    plainDefinition_ = definition_ + '}';
    if (structured) writeOutputSchema(out.key("outputSchema"), *this);
    out.endObject();
}

std::string_view Tool::definition(Revision revision) const {
    return hasStructure(revision) ? definition_ : plainDefinition_;
}

}  // namespace howdah::mcp
