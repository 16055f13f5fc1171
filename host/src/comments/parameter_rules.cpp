#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::host {
namespace {

using Form = Keyword::Form;
using Words = std::vector<std::string_view>;

/// `@param name ...`, taken apart.
struct ParamLine {
    std::string_view name;
    std::string_view newName;
    std::string_view type;
    std::string_view hashOf;
    std::optional<Literal> fallback;
};

std::optional<Literal> readDefault(std::string_view text) {
    if (text.empty() || equalsIgnoringCase(text, "null")) return Literal();
    if (text.size() < 2 || !text.starts_with('\'') || !text.ends_with('\'')) {
        if (text.find_first_of(" \t'") != std::string_view::npos) return std::nullopt;
        return Literal(text);
    }
    std::string value;
    for (std::size_t i = 1; i + 1 < text.size(); i += text[i] == '\'' && text[i + 1] == '\'' ? 2 : 1) value += text[i];
    return Literal(value);
}

bool isApiName(std::string_view name) {
    return !isDigit(name.front()) && std::ranges::all_of(name, [](char c) {
        return (c & 0x80) != 0 || isWord({&c, 1}, "_$-");
    });
}

std::optional<ParamLine> readParamLine(std::string_view text) {
    Words parts = split(text, " \t");
    ParamLine line{.name = parts.front()};
    const auto defaultWord =
        std::find_if(parts.begin() + 1, parts.end(), [](auto word) { return isOneOf(word, "default ="); });
    if (defaultWord != parts.end()) {
        line.fallback = readDefault(trim({defaultWord->end(), text.end()}));
        if (!line.fallback) return std::nullopt;
        parts.erase(defaultWord, parts.end());
    }
    if (parts.size() >= 4 && isOneOf(parts[1], "type") && isOneOf(parts[2], "is")) {
        line.type = {parts[3].begin(), parts.back().end()};
        return line;
    }
    if (parts.size() == 5 && isOneOf(parts[1], "is") && isOneOf(parts[2], "hash") && isOneOf(parts[3], "of")) {
        line.hashOf = parts[4];
        return line;
    }
    // A named placeholder has its name already, so one more word is its type.
    if (parts.size() == 2 && line.name.starts_with(':')) {
        line.type = parts[1];
        return line;
    }
    if (parts.size() >= 3 && isOneOf(parts[1], "is")) parts.erase(parts.begin() + 1);
    if (parts.size() > 3 || (parts.size() == 1 && !line.fallback)) return std::nullopt;
    if (parts.size() >= 2) line.newName = parts[1];
    if (parts.size() == 3) line.type = parts[2];
    return line.newName.empty() || isApiName(line.newName) ? std::optional(line) : std::nullopt;
}

const Type* typeNamed(const Use& use, std::string_view name) {
    const Type* type = use.database.findType(std::string(name));
    if (type == nullptr || type->kind == Type::Kind::unusable) {
        use.refuse(fmt::format("There is no type \"{}\".", name),
                   "Name a type, as in @param $1 size int. To describe a parameter, use @param_description.");
    }
    return type;
}

void applyParam(const Use& use) {
    const ParamLine line = *readParamLine(use.line.text);
    Parameter& parameter = use.routine.parameters[use.parameter(line.name)];
    if (isOneOf(line.newName, "upload") && isOneOf(line.type, "metadata")) {
        use.refuse("Uploads are a feature of NpgsqlRest's that Howdah does not have yet.", "Remove the line.");
    }
    if (!line.hashOf.empty()) {
        const auto target = use.parameter(line.name);
        const auto source = use.parameter(line.hashOf);
        // A parameter that is its own hash still comes from the request.
        if (source != target) parameter.origin = Parameter::Origin::hash;
        use.draft.policy.derivations.push_back({target, {source}});
    }
    if (!line.newName.empty()) parameter.name = line.newName;
    if (!line.type.empty()) parameter.type = typeNamed(use, line.type);
    if (line.fallback) {
        parameter.fallback = line.fallback;
        parameter.optional = true;
    }
}

void defineParam(const Use& use) {
    if (use.draft.signature) use.refuse("@define_param is for SQL files.", "Add a parameter to the routine instead.");
    const auto parts = words(use.line.text);
    const std::string name(parts.front());
    if (use.routine.findParameter(name)) use.refuse("There is a parameter \"" + name + "\" already.", "Rename one.");
    const Type* type = typeNamed(use, parts.size() > 1 ? parts[1] : "text");
    use.routine.parameters.push_back({.sqlName = name, .name = name, .type = type, .optional = true});
}

void describeParam(const Use& use) {
    const auto name = split(use.line.text, " \t").front();
    use.routine.parameters[use.parameter(name)].description = trim(std::string_view(use.line.text).substr(name.size()));
}

bool startsWithParameter(const Routine& routine, std::string_view text) {
    return routine.findParameter(split(text, " \t").front()).has_value();
}

}  // namespace

std::vector<Rule> parameterRules() {
    using Input = Endpoint::Input;
    using QueryNull = Endpoint::QueryNull;
    return {
        {.keyword = {{"param", "parameter"}, Form::text, "@param $1 size int default 20"},
         .apply = applyParam,
         .accepts = [](std::string_view text) { return readParamLine(text).has_value(); },
         .acceptsBare = startsWithParameter,
         .early = true},
        {.keyword = {{"define_param"}, Form::words, "@define_param layout text"},
         .apply = defineParam,
         .accepts = [](std::string_view text) { return words(text).size() <= 2; },
         .early = true},
        {.keyword = {.names = {"param_description", "param_desc"},
                     .form = Form::text,
                     .example = "@param_description id The order's number.",
                     .needsAt = true},
         .apply = describeParam,
         .accepts = [](std::string_view text) { return split(text, " \t").size() >= 2; }},
        choiceRule<Input>({"request_param_type", "param_type"}, "@param_type query_string, or @param_type body_json",
                          {{"query_string query", Input::query}, {"body_json body", Input::body}},
                          [](const Use& use, Input input) { use.draft.statedInput = input; }),
        {.keyword = {{"body_parameter_name", "body_param_name"}, Form::word, "@body_parameter_name _content"},
         .apply = [](const Use& use) { use.routine.endpoint.bodyParameter = use.parameter(use.line.text); }},
        choiceRule<Draft::Headers>({"request_headers_mode", "request_headers"},
                                   "@request_headers context, parameter or ignore",
                                   {{"parameter", Draft::Headers::parameter},
                                    {"context", Draft::Headers::context},
                                    {"ignore", Draft::Headers::ignore}},
                                   [](const Use& use, Draft::Headers mode) { use.draft.headers = mode; }),
        {.keyword = {{"request_headers_parameter_name", "request_headers_param_name", "request-headers-param-name"},
                     Form::word,
                     "@request_headers_parameter_name _meta"},
         .apply = [](const Use& use) { use.draft.headersParameter = use.parameter(use.line.text); }},
        choiceRule<QueryNull>({"query_string_null_handling", "query_null_handling", "query_string_null", "query_null"},
                              "@query_null empty_string, null_literal or ignore",
                              {{"empty_string empty", QueryNull::empty},
                               {"null_literal null", QueryNull::word},
                               {"ignore", QueryNull::none}},
                              [](const Use& use, QueryNull mode) { use.routine.endpoint.queryNull = mode; }),
    };
}

}  // namespace howdah::host
