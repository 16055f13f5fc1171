#pragma once

#include <howdah/appender.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// JSON for the request path. Numbers stay text, so that they keep every digit. Thread: any.
namespace howdah::json {

inline constexpr std::size_t maxDepth = 256;

enum class Kind { null, boolean, number, string, array, object };

class Object;

/// A view of valid JSON text, which must outlive it. Each accessor reads one level, when it is called.
class Value {
public:
    Value() = default;
    /// For text that is known to be valid JSON without padding. Use parse() for anything else.
    explicit Value(std::string_view validText) : text_(validText) {}

    Kind kind() const;
    bool is(Kind wanted) const { return kind() == wanted; }
    /// The value as it was written.
    std::string_view text() const { return text_; }
    /// The content of a string, and the text of any other value.
    std::string string() const;
    /// Empty unless this is an array.
    std::vector<Value> elements() const;
    /// Empty unless this is an object.
    Object members() const;

private:
    std::string_view text_ = "null";
};

struct Member {
    std::string key;
    Value value;
};

/// The members of an object in the order written, repeated keys included.
class Object : public std::vector<Member> {
public:
    std::optional<Value> find(std::string_view key) const;
    /// The member's value, or null if there is none.
    Value get(std::string_view key) const { return find(key).value_or(Value()); }
    /// The member's content, if it is a string.
    std::optional<std::string> string(std::string_view key) const;
};

struct Parsed {
    std::optional<Value> value;
    /// Why there is no value.
    std::string problem;
};

/// Checks the whole text: its grammar, its UTF-8 and its depth.
Parsed parse(std::string_view text);

/// Whether the text is a JSON number.
bool isNumber(std::string_view text);

/// The value without white space, with its members sorted and its strings escaped in one way.
std::string canonical(Value value);

/// Appends UTF-8 text as a JSON string.
void appendString(Appender& out, std::string_view text);

/// Appends compact JSON to a string, which must outlive it, and places the commas.
class Writer {
public:
    explicit Writer(std::string& out) : out_(out) {}

    Writer& beginObject() { return open('{'); }
    Writer& endObject() { return close('}'); }
    Writer& beginArray() { return open('['); }
    Writer& endArray() { return close(']'); }
    Writer& key(std::string_view name);
    Writer& string(std::string_view text);
    Writer& number(std::int64_t value) { return raw(std::to_string(value)); }
    Writer& boolean(bool value) { return raw(value ? "true" : "false"); }
    /// A value that is JSON already.
    Writer& raw(std::string_view json);
    /// A string member, left out when the text is empty.
    Writer& optional(std::string_view name, std::string_view text) {
        return text.empty() ? *this : key(name).string(text);
    }

    template <typename Range>
    Writer& strings(const Range& texts) {
        beginArray();
        for (const auto& text : texts) string(text);
        return endArray();
    }

private:
    Writer& open(char bracket);
    Writer& close(char bracket);
    void separate();

    std::string& out_;
    bool afterValue_ = false;
};

}  // namespace howdah::json
