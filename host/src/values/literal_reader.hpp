#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace howdah::host {

/// A value does not have the shape that the catalog says, because its type has changed since.
struct ShapeChanged : std::runtime_error {
    ShapeChanged() : std::runtime_error("a value does not match its type") {}
};

/// Reads the items of an array or row literal, as PostgreSQL prints them. Throws ShapeChanged on anything else.
class LiteralReader {
public:
    explicit LiteralReader(std::string_view text) : rest_(text) {}

    bool atEnd() const { return rest_.empty(); }
    /// Takes `c` if it is next.
    bool take(char c) {
        const bool found = rest_.starts_with(c);
        if (found) rest_.remove_prefix(1);
        return found;
    }
    void require(char c) {
        if (!take(c)) throw ShapeChanged();
    }

    /// The next element of an array, or nothing for NULL. The view lasts until the next call.
    std::optional<std::string_view> element(char delimiter) {
        if (take('"')) return unquote();
        const auto text = until(delimiter, '}');
        if (text.empty()) throw ShapeChanged();
        return text == "NULL" ? std::nullopt : std::optional(text);
    }

    /// The next field of a row, likewise.
    std::optional<std::string_view> field() {
        if (take('"')) return unquote();
        const auto text = until(',', ')');
        return text.empty() ? std::nullopt : std::optional(text);
    }

private:
    std::string_view until(char one, char other) {
        std::size_t length = 0;
        while (length < rest_.size() && rest_[length] != one && rest_[length] != other) ++length;
        if (length == rest_.size()) throw ShapeChanged();
        const auto text = rest_.substr(0, length);
        rest_.remove_prefix(length);
        return text;
    }

    /// Arrays escape with a backslash, and rows by doubling. Neither prints the other's form.
    std::string_view unquote() {
        unquoted_.clear();
        while (true) {
            const auto piece = until('"', '\\');
            const bool closed = take('"') && !rest_.starts_with('"');
            if (closed) return unquoted_.empty() ? piece : unquoted_.append(piece);
            take('\\');
            if (rest_.empty()) throw ShapeChanged();
            unquoted_.append(piece).push_back(rest_.front());
            rest_.remove_prefix(1);
        }
    }

    std::string_view rest_;
    std::string unquoted_;
};

/// Calls `visit(index, text or nothing)` for each of the `count` fields of a row literal.
template <typename Visit>
void forEachField(std::string_view literal, std::size_t count, Visit visit) {
    LiteralReader reader(literal);
    reader.require('(');
    for (std::size_t i = 0; i < count; ++i) {
        if (i > 0) reader.require(',');
        visit(i, reader.field());
    }
    reader.require(')');
}

}  // namespace howdah::host
