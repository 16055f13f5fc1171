#include "types.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>
#include <boost/algorithm/string/replace.hpp>

namespace howdah::typescript {
namespace {

using Kind = Type::Kind;

std::string objectOf(const std::vector<std::string>& members) {
    return fmt::format("{{ {} }}", fmt::join(members, "; "));
}

std::string typeOf(const Type& type, bool input, bool viaToJson = false) {
    const auto inner = [&](const Type& part) { return typeOf(part, input, viaToJson) + " | null"; };
    std::vector<std::string> parts;
    if (type.quoted) return input ? "Exact" : "string";
    switch (type.kind) {
    case Kind::boolean:
        return "boolean";
    case Kind::integer:
        return type.baseOid == oids::bigint ? "Exact" : "number";
    case Kind::decimal:
        return "Exact";
    case Kind::json:
        return "Json";
    case Kind::record:
        return "(string | null)[]";
    case Kind::array:
        return "(" + inner(*type.element) + ")[]";
    case Kind::enumeration:
        for (const auto& label : type.labels) parts.push_back(literalOf(label));
        return parts.empty() ? "never" : fmt::format("{}", fmt::join(parts, " | "));
    case Kind::composite:
        for (const auto& field : type.fields) parts.push_back(member(field.name, inner(*field.type), input));
        return objectOf(parts);
    default:
        return viaToJson && type.castsToJson ? "Json" : "string";
    }
}

std::string typeOf(const Result& result) {
    if (result.row == Result::Row::none) return "number";
    const auto valueOf = [](const Type& type, const Column& column) {
        return typeOf(type, false, column.viaToJson) + " | null";
    };
    if (result.row == Result::Row::value) {
        const auto value = valueOf(*result.columns.front().type, result.columns.front());
        return result.isList() ? "(" + value + ")[]" : value;
    }
    std::vector<std::string> members;
    for (const auto& column : result.columns) {
        if (!column.flattened) members.push_back(member(column.name, valueOf(*column.type, column)));
        for (std::size_t i = 0; column.flattened && i < column.type->fields.size(); ++i) {
            members.push_back(member(column.type->fields[i].name, valueOf(*column.type->fields[i].type, column)));
        }
    }
    return objectOf(members) + (result.isList() ? "[]" : " | null");
}

}  // namespace

std::string literalOf(std::string_view text) {
    std::string literal;
    json::Writer(literal).string(text);
    return literal;
}

std::string member(std::string_view name, std::string_view type, bool optional) {
    const bool plain = isWord(name, "_$") && !isDigit(name.front());
    return fmt::format("{}{}: {}", plain ? std::string(name) : literalOf(name), optional ? "?" : "", type);
}

std::string remark(std::string_view text, std::string_view indent) {
    // The text must not be able to end the comment.
    auto safe = boost::replace_all_copy(std::string(text), "*/", "*\\/");
    std::ranges::replace(safe, '\n', ' ');
    return text.empty() ? "" : fmt::format("{}/** {} */\n", indent, safe);
}

std::string inputType(const Type& type) {
    return typeOf(type, true);
}

std::string_view resultForm(const Routine& routine) {
    if (routine.access.signsIn) return "text";
    switch (contentOf(routine)) {
    case Content::nothing:
        return "nothing";
    case Content::json:
        return "json";
    case Content::bytes:
        return "bytes";
    case Content::raw:
        return "text";
    default:
        const Type& type = *routine.steps.front().result.columns.front().type;
        if (type.kind == Kind::boolean) return "boolean";
        if (!type.quoted && (type.kind == Kind::integer || type.kind == Kind::decimal)) return "number";
        return routine.endpoint.nullResult == Endpoint::NullResult::word ? "textOrNull" : "text";
    }
}

std::string resultType(const Routine& routine) {
    const auto form = resultForm(routine);
    if (form == "nothing") return "void";
    if (form == "bytes") return "Uint8Array | null";
    if (form.starts_with("text")) return "string | null";
    if (!routine.keyed) return typeOf(routine.steps.front().result);
    std::vector<std::string> members;
    for (const auto& step : routine.steps) {
        if (!step.skipped) members.push_back(member(step.key, typeOf(step.result)));
    }
    return objectOf(members);
}

}  // namespace howdah::typescript
