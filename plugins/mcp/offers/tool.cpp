#include "offers/tool.hpp"

#include <howdah/schema.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace howdah::mcp {
namespace {

/// Some clients drop a tool whose name, with the server's before it, reaches 60 characters.
constexpr std::size_t longestSafeName = 50;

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
    if (const auto stated = routine.toolDescription(); !stated.empty()) return std::string(stated);
    if (!routine.prose.empty()) return routine.prose;
    report.warn(routine.place, "The tool has no description, so the routine's name stands in for one.",
                "Say what it does after @mcp.");
    return routine.name;
}

Tool::Form formOf(const Offer& offer) {
    const Content content = contentOf(*offer.routine);
    if (const Annotation* line = offer.routine->annotation("mcp_content")) {
        if (content == Content::json && !offer.routine->keyed) return Tool::Form::blocks;
        if (content == Content::text) return Tool::Form::blocks;
        throw Fault("@mcp_content needs one result that is made of blocks.", "Return json, text, or a set of either.",
                    line->line);
    }
    if (content == Content::bytes && !offer.mediaType.empty()) return Tool::Form::media;
    return content == Content::nothing || content == Content::raw ? Tool::Form::text : Tool::Form::structured;
}

/// By their names in the protocol.
std::map<std::string_view, bool> hintsOf(const Routine& routine) {
    static const TextMap<std::pair<std::string_view, bool>> known{
        {"destructive", {"destructiveHint", true}}, {"additive", {"destructiveHint", false}},
        {"idempotent", {"idempotentHint", true}},   {"open_world", {"openWorldHint", true}},
        {"closed_world", {"openWorldHint", false}},
    };
    std::map<std::string_view, bool> hints{{"readOnlyHint", routine.readOnly()}};
    if (!routine.readOnly() && routine.endpoint.verb == "DELETE") hints["destructiveHint"] = true;
    for (const auto& line : routine.annotations) {
        for (const auto word : words(line.name == "mcp_hint" ? std::string_view(line.text) : "")) {
            const auto hint = known.find(lower(word));
            if (hint == known.end()) {
                throw Fault(fmt::format("\"{}\" is not a hint.", word),
                            "Use destructive, additive, idempotent, open_world or closed_world. A STABLE routine is "
                            "read-only by itself.",
                            line.line);
            }
            hints[hint->second.first] = hint->second.second;
        }
    }
    return hints;
}

void writeInputSchema(json::Writer& out, const Tool& tool) {
    std::vector<std::string_view> required;
    out.beginObject().key("type").string("object").key("properties").beginObject();
    for (std::size_t i = 0; i < tool.argumentNames.size(); ++i) {
        if (!tool.takes(i)) continue;
        const Parameter& parameter = tool.routine->parameters[i];
        schema::writeInput(out.key(tool.argumentNames[i]), parameter);
        if (!parameter.optional) required.push_back(tool.argumentNames[i]);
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

}  // namespace

bool Tool::isWanted(const Routine& routine) {
    return routine.annotation("mcp") != nullptr || routine.annotation("mcp_description") != nullptr ||
           routine.annotation("mcp_name") != nullptr;
}

Tool::Tool(const Routine& served, Report& report) : Offer(served), form(formOf(*this)) {
    name = toolName(served, report);
    const Result& result = served.steps.front().result;
    if (form == Form::structured && !served.keyed) {
        if (result.isList()) wrapper = "items";
        if (!result.isList() && result.row == Result::Row::value) wrapper = "value";
    }
    if (!served.endpoint.exposed) report.note(served.place, "It is an MCP-only tool, with no HTTP route.");

    const auto hints = hintsOf(served);
    define(descriptionOf(served, report), [&](json::Writer& out, Revision revision) {
        writeInputSchema(out.key("inputSchema"), *this);
        out.key("annotations").beginObject().optional("title", title);
        for (const auto& hint : hints) out.key(hint.first).boolean(hint.second);
        out.endObject();
        if (form == Form::structured && hasStructure(revision)) writeOutputSchema(out.key("outputSchema"), *this);
    });
}

std::string definitionOf(const ToolDefinition& tool) {
    std::string text;
    json::Writer out(text);
    out.beginObject().key("name").string(tool.name).key("description").string(tool.description);
    out.key("inputSchema").raw(tool.inputSchema);
    out.key("annotations").beginObject().key("readOnlyHint").boolean(tool.readOnly).endObject().endObject();
    return text;
}

}  // namespace howdah::mcp
