#include <fmt/format.h>
#include <howdah/routine.hpp>
#include <howdah/text.hpp>

#include <algorithm>

namespace howdah {

std::string Routine::accessFingerprint() const {
    return fmt::format("{} {} {}", access.anonymous, grants, fmt::join(access.roles, ","));
}

std::string_view Routine::toolDescription() const {
    for (const std::string_view keyword : {"mcp_description", "mcp"}) {
        const auto last = std::find_if(annotations.rbegin(), annotations.rend(), [&](const Annotation& each) {
            return each.name == keyword && !each.text.empty();
        });
        if (last != annotations.rend()) return last->text;
    }
    return {};
}

const Annotation* Routine::annotation(std::string_view keyword) const {
    const auto last = std::find_if(annotations.rbegin(), annotations.rend(),
                                   [&](const Annotation& each) { return each.name == keyword; });
    return last == annotations.rend() ? nullptr : &*last;
}

std::optional<std::size_t> Routine::findParameter(std::string_view anyName) const {
    if (anyName.starts_with(':')) anyName.remove_prefix(1);
    // The exact spelling wins, since two names may differ in case alone.
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        if (parameters[i].sqlName == anyName || parameters[i].name == anyName) return i;
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const auto& each = parameters[i];
        if (equalsIgnoringCase(each.sqlName, anyName) || equalsIgnoringCase(each.name, anyName) ||
            equalsIgnoringCase(camelCase(each.sqlName), anyName)) {
            return i;
        }
    }
    const auto position = anyName.starts_with('$') ? parseCount(anyName.substr(1)) : std::nullopt;
    if (position && *position >= 1 && *position <= parameters.size()) return *position - 1;
    return std::nullopt;
}

Content contentOf(const Routine& routine) {
    if (routine.keyed) return Content::json;
    const Step& step = routine.steps.front();
    const Result& result = step.result;
    if (step.skipped || result.row == Result::Row::none) return Content::nothing;
    if (routine.raw.enabled) return Content::raw;

    const Column& first = result.columns.front();
    if (result.columns.size() == 1 && first.type->kind == Type::Kind::bytes &&
        (result.set || result.row == Result::Row::value)) {
        return Content::bytes;
    }
    if (result.set || result.row == Result::Row::object || first.viaToJson) return Content::json;
    switch (first.type->kind) {
    case Type::Kind::json:
    case Type::Kind::array:
    case Type::Kind::composite:
    case Type::Kind::record:
        return Content::json;
    default:
        return Content::text;
    }
}

}  // namespace howdah
