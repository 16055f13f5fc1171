#include "offers/uri_template.hpp"

#include <howdah/report.hpp>
#include <howdah/text.hpp>
#include <howdah/url.hpp>

#include <fmt/format.h>

namespace howdah::mcp {

UriTemplate::UriTemplate(std::string_view text) : start_(cut(text, '{').first) {
    const auto refuse = [&](std::string_view why) {
        return Fault(fmt::format("The URI {} {}.", text, why),
                     "Write one such as shop://orders/{id} or files:///{+path}.");
    };
    const auto scheme = cut(start_, ':').first;
    if (scheme.size() == start_.size() || !isWord(scheme, "+-.") || !isLetter(scheme.front()))
        throw refuse("has no scheme");
    for (auto rest = text.substr(start_.size()); !rest.empty();) {
        const auto end = rest.find('}');
        auto name = rest.substr(1, end - 1);
        const bool reserved = name.starts_with('+');
        if (reserved) name.remove_prefix(1);
        if (end == std::string_view::npos || !isWord(name))
            throw refuse("has a placeholder other than {name} or {+name}");
        const auto after = cut(rest.substr(end + 1), '{').first;
        rest.remove_prefix(end + 1 + after.size());
        if (after.empty() && !rest.empty()) throw refuse("has two placeholders with nothing between them");
        variables_.push_back({std::string(name), reserved, std::string(after)});
    }
}

std::string UriTemplate::shape() const {
    std::string text = start_;
    for (const auto& variable : variables_) text += (variable.reserved ? "{+}" : "{}") + variable.after;
    return text;
}

std::size_t UriTemplate::literalSize() const {
    std::size_t size = start_.size();
    for (const auto& variable : variables_) size += variable.after.size();
    return size;
}

std::optional<std::vector<std::string>> UriTemplate::match(std::string_view uri) const {
    if (!uri.starts_with(start_)) return std::nullopt;
    uri.remove_prefix(start_.size());
    std::vector<std::string> values;
    for (const auto& variable : variables_) {
        const bool last = &variable == &variables_.back();
        if (last && !uri.ends_with(variable.after)) return std::nullopt;
        const auto end = last ? uri.size() - variable.after.size() : uri.find(variable.after, 1);
        if (end == 0 || end == std::string_view::npos) return std::nullopt;
        const auto encoded = uri.substr(0, end);
        auto value = percentDecode(encoded, UrlPart::path);
        if (!value || (!variable.reserved && encoded.find_first_of("/?#") != std::string_view::npos))
            return std::nullopt;
        values.push_back(*std::move(value));
        uri.remove_prefix(end + variable.after.size());
    }
    return uri.empty() ? std::optional(std::move(values)) : std::nullopt;
}

}  // namespace howdah::mcp
