#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::host {

std::size_t Use::parameter(std::string_view name) const {
    if (const auto index = routine.findParameter(name)) return *index;
    std::vector<std::string> names;
    for (const auto& each : routine.parameters) names.push_back(each.sqlName);
    refuse(fmt::format("@{} names \"{}\", which is not a parameter.", line.name, name),
           names.empty() ? "Remove the line, as there are no parameters."
                         : fmt::format("Use one of: {}.", fmt::join(names, ", ")));
}

}  // namespace howdah::host
