#include "header_template.hpp"

#include <fmt/format.h>
#include <howdah/url.hpp>

#include <algorithm>

namespace howdah::rest {
namespace {

/// A value that is the whole header may have any structure. One inside a header must not add to its structure.
std::string escape(const std::string& value, bool whole) {
    if (whole && std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; })) return value;
    return percentEncode(value, whole ? "" : "\"\\;,");
}

}  // namespace

HeaderTemplate::HeaderTemplate(const Header& header, const Routine& routine, const Variables& variables, Report& report)
    : name_(header.name) {
    for (std::string_view rest = header.value; !rest.empty();) {
        const auto close = rest.starts_with('{') ? rest.find_first_of("{}", 1) : std::string_view::npos;
        const bool braced = close != std::string_view::npos && rest[close] == '}';
        Piece& piece = pieces_.emplace_back(Piece{std::string(rest.substr(0, braced ? close + 1 : rest.find('{', 1)))});
        rest.remove_prefix(piece.text.size());
        if (!braced) continue;

        std::string name = piece.text.substr(1, piece.text.size() - 2);
        if (name.starts_with('!')) {
            const auto colon = name.find(':');
            if (colon != std::string::npos) piece.fallback = name.substr(colon + 1);
            name = name.substr(0, colon).substr(1);
        }
        piece.parameter = routine.findParameter(name);
        if (piece.parameter || !isWord(name, "_$")) continue;
        if (const auto variable = variables.find(lower(name)); variable != variables.end()) {
            piece.text = variable->second.value_or(piece.fallback.value_or(""));
        } else {
            report.warn(routine.place, fmt::format("{} in the header {} is sent as it stands.", piece.text, name_),
                        "Name a parameter, or a variable that is listed in [rest] header_variables.");
        }
    }
}

std::string HeaderTemplate::expand(const std::vector<std::optional<Literal>>& values) const {
    std::string text;
    for (const auto& piece : pieces_) {
        if (!piece.parameter) {
            text += piece.text;
        } else if (const auto& value = values[*piece.parameter]; value && *value) {
            text += escape(**value, pieces_.size() == 1);
        } else {
            // Only PostgreSQL knows a SQL default.
            text += piece.fallback.value_or(value ? "" : piece.text);
        }
    }
    return text;
}

}  // namespace howdah::rest
