#include "operation.hpp"

#include <howdah/report.hpp>
#include <howdah/schema.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace howdah::openapi {
namespace {

struct Named {
    /// One for each overload that has it.
    std::vector<const Parameter*> parameters;
    bool required;
};

/// Those of any form. One is required only if every form requires it.
std::vector<Named> namedParameters(std::span<const Form> forms) {
    std::vector<Named> named;
    TextMap<std::size_t> demands;
    for (const Form& form : forms) {
        for (std::size_t i = 0; const auto& parameter : form.routine->parameters) {
            if (!takesByName(*form.routine, form.segments, i++)) continue;
            const auto same = std::ranges::find_if(
                named, [&](auto& each) { return each.parameters.front()->name == parameter.name; });
            (same != named.end() ? *same : named.emplace_back()).parameters.push_back(&parameter);
            demands[parameter.name] += parameter.optional ? 0 : 1;
        }
    }
    for (auto& each : named) each.required = demands[each.parameters.front()->name] == forms.size();
    return named;
}

std::string schemaOf(const Parameter& parameter) {
    const Type& type = *parameter.type;
    std::string text;
    json::Writer out(text);
    if (type.kind == Type::Kind::json) {
        out.beginObject()
            .key("description")
            .string(trim(parameter.description + " Any JSON value. In a body, a string is read as JSON text."))
            .endObject();
    } else if (type.kind == Type::Kind::array && type.element->kind == Type::Kind::json) {
        out.beginObject()
            .key("type")
            .string("array")
            .key("items")
            .raw("{}")
            .optional("description", parameter.description)
            .endObject();
    } else {
        schema::writeInput(out, parameter);
    }
    return text;
}

std::string anyOf(const std::set<std::string>& schemas) {
    return schemas.size() == 1 ? *schemas.begin() : fmt::format(R"({{"anyOf":[{}]}})", fmt::join(schemas, ","));
}

std::string schemaOf(const Named& named, bool nullable) {
    std::set<std::string> schemas;
    for (const Parameter* parameter : named.parameters) schemas.insert(schemaOf(*parameter));
    if (!nullable || named.parameters.front()->type->kind == Type::Kind::json) return anyOf(schemas);
    return fmt::format(R"({{"anyOf":[{},{{"type":"null"}}]}})", fmt::join(schemas, ","));
}

void writeParameter(json::Writer& out, const Named& named, std::string_view name, std::string_view in) {
    const Parameter& parameter = *named.parameters.front();
    out.beginObject().key("name").string(name).key("in").string(in).key("required").boolean(named.required);
    out.optional("description", parameter.description);
    const bool asJson = parameter.type->kind == Type::Kind::json || parameter.type->kind == Type::Kind::composite;
    if (asJson) out.key("content").beginObject().key("application/json").beginObject();
    out.key("schema").raw(schemaOf(named, false));
    if (asJson) out.endObject().endObject();
    out.endObject();
}

void writeBody(json::Writer& out, const std::vector<Named>& named) {
    std::vector<std::string_view> required;
    out.key("requestBody").beginObject().key("content").beginObject().key("application/json").beginObject();
    out.key("schema").beginObject().key("type").string("object").key("properties").beginObject();
    for (const auto& each : named) {
        const auto& name = each.parameters.front()->name;
        out.key(name).raw(schemaOf(each, true));
        if (each.required) required.push_back(name);
    }
    out.endObject().key("required").strings(required).key("additionalProperties").boolean(false).endObject();
    out.endObject().endObject().key("required").boolean(!required.empty()).endObject();
}

void writeInputs(json::Writer& out, std::span<const Form> forms, std::span<const std::string_view> placeholders) {
    const Form& first = forms.front();
    const auto& parameters = first.routine->parameters;
    const Endpoint& endpoint = first.routine->endpoint;
    const auto named = namedParameters(forms);

    out.key("parameters").beginArray();
    for (std::size_t i = 0; i < first.depth; ++i) {
        if (const auto index = first.segments[i].parameter)
            writeParameter(out, {{&parameters[*index]}, true}, placeholders[i], "path");
    }
    if (endpoint.input != Endpoint::Input::body) {
        for (const auto& each : named) writeParameter(out, each, each.parameters.front()->name, "query");
    }
    out.endArray();

    if (endpoint.input == Endpoint::Input::body && !named.empty()) writeBody(out, named);
    if (!endpoint.bodyParameter) return;
    const auto kind = parameters[*endpoint.bodyParameter].type->kind;
    const auto* type = kind == Type::Kind::json
                           ? "application/json"
                           : (kind == Type::Kind::bytes ? "application/octet-stream" : "text/plain");
    out.key("requestBody").raw(fmt::format(R"({{"content":{{"{}":{{}}}}}})", type));
}

std::string mediaTypeIn(const Routine& routine) {
    const auto stated = statedMediaTypeOf(routine);
    const auto type = stated.empty() ? cut(mediaTypeOf(contentOf(routine)), ';').first : stated;
    return type.find('{') != std::string_view::npos ? "*/*" : std::string(type);
}

std::string resultSchema(const Routine& routine) {
    if (contentOf(routine) != Content::json)
        return mediaTypeIn(routine).starts_with("text/") ? R"({"type":"string"})" : "{}";
    std::string text;
    json::Writer out(text);
    if (routine.keyed) {
        schema::writeProperties(out.beginObject().key("type").string("object").key("properties"), routine);
        out.endObject();
    } else {
        schema::writeResult(out, routine.steps.front().result);
    }
    return text;
}

void writeResponses(json::Writer& out, std::span<const Form> forms) {
    std::map<std::string, std::set<std::string>> schemas;
    for (const Form& form : forms) {
        if (form.routine->access.signsIn) {
            schemas["application/json"].insert(R"({"$ref":"#/components/schemas/Token"})");
            schemas["text/plain"].insert("{}");
        } else if (contentOf(*form.routine) != Content::nothing) {
            schemas[mediaTypeIn(*form.routine)].insert(resultSchema(*form.routine));
        }
    }
    out.key("responses").beginObject();
    if (!schemas.empty()) {
        out.key("200")
            .beginObject()
            .key("description")
            .string("The result. The body is empty for NULL.")
            .key("content")
            .beginObject();
        for (const auto& entry : schemas) {
            out.key(entry.first).beginObject().key("schema").raw(anyOf(entry.second)).endObject();
        }
        out.endObject().endObject();
    }
    out.key("204").raw(R"({"description":"Done, with no result."})");
    out.key("default").raw(R"({"$ref":"#/components/responses/Problem"})").endObject();
}

std::string descriptionOf(std::span<const Form> forms) {
    std::string text(summaryOf(*forms.front().routine));
    for (const Form& other : forms.subspan(1))
        text += other.routine->prose.empty() ? "" : "\n\n" + other.routine->prose;
    if (forms.size() > 1) text += "\n\nIt has several overloads, which the names of the parameters tell apart.";
    return std::string(trim(text));
}

}  // namespace

Presence::Presence(const Routine& routine) : tags{routine.schema.empty() ? "files" : routine.schema} {
    for (const auto& line : routine.annotations) {
        if (line.name != "openapi") continue;
        const auto parts = words(line.text);
        const auto first = parts.empty() ? "hide" : lower(parts.front());
        if (parts.size() > 1 && (first == "tag" || first == "tags")) {
            tags.assign(parts.begin() + 1, parts.end());
        } else if (parts.size() <= 1 && (first == "hide" || first == "hidden" || first == "ignore")) {
            hidden = true;
        } else {
            throw Fault("@openapi is not well-formed.", "Write @openapi hide, or @openapi tag Orders.", line.line);
        }
    }
}

void writeOperation(json::Writer& out, std::span<const Form> forms, std::span<const std::string_view> placeholders,
                    std::string_view id) {
    const auto description = descriptionOf(forms);
    out.beginObject().key("operationId").string(id).key("tags").strings(Presence(*forms.front().routine).tags);
    out.optional("summary", cut(description, '\n').first);
    if (description.find('\n') != std::string::npos) out.key("description").string(description);
    if (std::ranges::any_of(forms, [](const Form& form) { return form.routine->access.anonymous; }))
        out.key("security").raw("[]");
    writeInputs(out, forms, placeholders);
    writeResponses(out, forms);
    out.endObject();
}

}  // namespace howdah::openapi
