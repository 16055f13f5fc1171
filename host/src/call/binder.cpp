#include "call/binder.hpp"

#include "values/to_literal.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <map>

namespace howdah::host {
namespace {

Error badParameter(std::string_view name, std::string_view problem, std::string fix = {}) {
    return {.status = 400, .cause = fmt::format("Parameter \"{}\" {}.", excerpt(name), problem), .fix = std::move(fix)};
}

Error unknownParameter(const Call& call, std::string_view name) {
    std::vector<std::string> valid;
    for (std::size_t i = 0; i < call.routine.parameters.size(); ++i) {
        if (call.routine.parameters[i].fromRequest()) valid.push_back(call.nameOf(i));
    }
    return badParameter(
        name, "is unknown",
        valid.empty() ? "This takes no parameters." : fmt::format("The parameters are: {}.", fmt::join(valid, ", ")));
}

std::optional<std::size_t> indexOf(const Call& call, std::string_view name, std::size_t likely) {
    // Callers mostly keep the declared order.
    const std::size_t count = call.routine.parameters.size();
    for (std::size_t i = 0; i < count; ++i) {
        const auto index = (likely + i) % count;
        if (call.nameOf(index) == name) return index;
    }
    return std::nullopt;
}

/// Only text has an empty value, so for other types an empty one in a URL is NULL.
Literal fromUrl(const Type& type, const Literal& text) {
    if (!text || (text->empty() && type.kind != Type::Kind::text)) return std::nullopt;
    return literalFromText(type, *text);
}

Literal literalOf(const Type& type, const Argument& argument) {
    switch (argument.form) {
    case Argument::Form::json:
        return literalFromJson(type, json::Value(argument.view));
    case Argument::Form::bytes:
        return literalFromBytes(type, argument.view);
    default:
        return fromUrl(type, argument.text);
    }
}

Failure applyDefaults(Call& call) {
    std::vector<std::string_view> missing;
    for (std::size_t i = 0; i < call.values.size(); ++i) {
        const Parameter& parameter = call.routine.parameters[i];
        if (call.values[i] || !parameter.fromRequest()) continue;
        call.values[i] = parameter.fallback;
        if (!parameter.optional) missing.push_back(call.nameOf(i));
    }
    if (missing.empty()) return std::nullopt;
    return badParameter(missing.front(), "is missing", fmt::format("Give a value for: {}.", fmt::join(missing, ", ")));
}

}  // namespace

Failure bindArguments(Call& call) {
    const auto& parameters = call.routine.parameters;
    call.values.assign(parameters.size(), std::nullopt);
    std::map<std::size_t, std::vector<Literal>> elements;
    std::size_t likely = 0;

    for (const auto& argument : call.arguments) {
        const auto index = indexOf(call, argument.name, likely);
        if (!index) return unknownParameter(call, argument.name);
        likely = *index + 1;
        const Type& type = *parameters[*index].type;
        if (!parameters[*index].fromRequest()) {
            return badParameter(argument.name, "is filled in by the server", "Leave it out.");
        }
        const bool isElement = argument.form == Argument::Form::text && type.kind == Type::Kind::array;
        if (call.values[*index] || (!isElement && elements.contains(*index))) {
            return badParameter(argument.name, "is given more than once", "Give it once.");
        }
        try {
            if (isElement) {
                elements[*index].push_back(fromUrl(*type.element, argument.text));
            } else {
                call.values[*index].emplace(literalOf(type, argument));
            }
        } catch (const BadValue& error) {
            return badParameter(argument.name, error.what());
        }
    }
    for (const auto& [index, items] : elements) {
        const bool null = items.size() == 1 && !items.front();
        call.values[index].emplace(null ? Literal() : arrayLiteral(items, parameters[index].type->element->delimiter));
    }
    return applyDefaults(call);
}

}  // namespace howdah::host
