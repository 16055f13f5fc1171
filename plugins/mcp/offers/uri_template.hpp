#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace howdah::mcp {

/// A URI with RFC 6570's `{name}`, and `{+name}` for a value that may have slashes.
class UriTemplate {
public:
    struct Variable {
        std::string name;
        bool reserved;
        /// The text up to the next one.
        std::string after;
    };

    /// Throws Fault.
    explicit UriTemplate(std::string_view text);

    const std::vector<Variable>& variables() const { return variables_; }
    /// The same for two templates that differ only in their variables' names.
    std::string shape() const;
    /// Of two that match, the one with more text of its own wins.
    std::size_t literalSize() const;

    /// Each variable's value, decoded. A value ends where the text after it first appears.
    std::optional<std::vector<std::string>> match(std::string_view uri) const;

private:
    std::string start_;
    std::vector<Variable> variables_;
};

}  // namespace howdah::mcp
