#include "offers/offer.hpp"

#include <howdah/route.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace howdah::mcp {
namespace {

constexpr std::size_t longestName = 64;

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

std::string statedMediaType(const Routine& routine) {
    if (const Annotation* stated = routine.annotation("mcp_media_type")) {
        if (stated->text.find('/') != std::string::npos) return lower(stated->text);
        throw Fault(fmt::format("\"{}\" is not a media type.", stated->text), "Write one such as image/png.",
                    stated->line);
    }
    const auto type = statedMediaTypeOf(routine);
    return type.find('{') == std::string_view::npos ? lower(type) : "";
}

bool fitsInForm(const Type& type) {
    using Kind = Type::Kind;
    if (type.kind == Kind::array) return type.element->kind == Kind::enumeration;
    return type.kind != Kind::composite && type.kind != Kind::json;
}

Offer::Ask askOf(const Annotation& line, const Routine& routine) {
    const auto [name, question] = firstWordAndRest(line.text);
    const auto index = routine.findParameter(name);
    if (!index || question.empty() || !routine.parameters[*index].fromRequest()) {
        throw Fault("@mcp_ask needs a parameter that callers send, and then a question.",
                    "Write it as in: @mcp_ask reason Why is the order refunded?", line.line);
    }
    if (!fitsInForm(*routine.parameters[*index].type)) {
        throw Fault(fmt::format("A form has no field for the type of {}.", name),
                    "Ask for text, a number, a boolean, a date or an enum.", line.line);
    }
    return {*index, std::string(question)};
}

}  // namespace

std::string asKey(std::string_view name) {
    std::string key;
    for (const char c : name) {
        if ((c & 0xC0) != 0x80) key += isWord({&c, 1}, "_.-") ? c : '_';
    }
    return key.substr(0, longestName);
}

std::pair<std::string_view, std::string_view> firstWordAndRest(std::string_view text) {
    const auto word = text.substr(0, text.find_first_of(whitespace));
    return {word, trim(text.substr(word.size()))};
}

Offer::Offer(const Routine& served)
    : routine(&served),
      name(asKey(served.name)),
      argumentNames(argumentNamesOf(served)),
      mediaType(statedMediaType(served)),
      interactive(served.annotation("mcp_interactive") != nullptr) {
    if (served.access.httpOnly) {
        throw Fault("A routine with @login, @logout or @basic_auth cannot be a tool.",
                    "Remove its @mcp lines. To protect a tool, use @authorize.");
    }
    if (interactive && served.transaction == Transaction::own) {
        throw Fault("It could commit before it asks, and a round that ends in a question must be rolled back.",
                    "Make it a function, or use @mcp_ask, which asks before it runs.");
    }
    for (const auto& line : served.annotations) {
        if (line.name == "mcp_title") title = line.text;
        if (line.name == "mcp_confirm") confirmation = line.text;
        if (line.name != "mcp_ask") continue;
        Ask ask = askOf(line, served);
        std::erase_if(asks, [&](const Ask& earlier) { return earlier.parameter == ask.parameter; });
        asks.push_back(std::move(ask));
    }
}

bool Offer::takes(std::size_t parameter) const {
    return routine->parameters[parameter].fromRequest() && std::ranges::count(asks, parameter, &Ask::parameter) == 0;
}

std::optional<std::size_t> Offer::argumentNamed(std::string_view argument) const {
    const std::size_t index = std::ranges::find(argumentNames, argument) - argumentNames.begin();
    return index < argumentNames.size() && takes(index) ? std::optional(index) : std::nullopt;
}

void Offer::define(std::string_view description, const std::function<void(json::Writer&, Revision)>& write) {
    for (const Revision revision : {Revision::march2025, Revision::july2026}) {
        json::Writer out(definitions_[hasStructure(revision) ? 1 : 0]);
        out.beginObject().key("name").string(name).optional("title", hasStructure(revision) ? title : "");
        write(out.key("description").string(description), revision);
        out.endObject();
    }
}

}  // namespace howdah::mcp
