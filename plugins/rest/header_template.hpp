#pragma once

#include <howdah/call.hpp>
#include <howdah/report.hpp>
#include <howdah/text.hpp>

#include <string>
#include <vector>

namespace howdah::rest {

/// The environment variables that headers may use, by their names in lower case. An unset one has no value.
using Variables = TextMap<Literal>;

/// A response header whose value may hold `{name}`, `{!name}` and `{!name:fallback}`.
class HeaderTemplate {
public:
    HeaderTemplate(const Header& header, const Routine& routine, const Variables& variables, Report& report);

    const std::string& name() const { return name_; }
    std::string expand(const std::vector<std::optional<Literal>>& values) const;

private:
    struct Piece {
        /// The text itself, or the placeholder as it was written.
        std::string text;
        std::optional<std::size_t> parameter;
        std::optional<std::string> fallback;
    };

    std::string name_;
    std::vector<Piece> pieces_;
};

}  // namespace howdah::rest
