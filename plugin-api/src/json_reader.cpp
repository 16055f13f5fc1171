#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>
#include <simdjson.h>

namespace howdah {

bool isUtf8(std::string_view text) {
    return simdjson::validate_utf8(text.data(), text.size());
}

namespace json {
namespace {

namespace ondemand = simdjson::ondemand;

/// One pass over a text. simdjson gets a padded copy inside brackets, so that scalars need no code of their own.
class Pass {
public:
    explicit Pass(std::string_view text) : text_(text), tools_(text.size() > keptSize ? own_.emplace() : kept()) {
        tools_.copy.reserve(text.size() + 2 + simdjson::SIMDJSON_PADDING);
        tools_.copy.assign(1, '[').append(text).push_back(']');
        document_ = tools_.parser.iterate(tools_.copy.data(), tools_.copy.size(), tools_.copy.capacity());
    }

    ondemand::array values() { return document_.get_array(); }
    ondemand::value value() { return *values().begin(); }
    bool atEnd() { return document_.current_location().error() == simdjson::OUT_OF_BOUNDS; }

    /// Steps over a value, and gives its place in the original text.
    Value skip(ondemand::value value) const {
        const auto copied = trim(simdjson::to_json_string(value).value());
        return Value(text_.substr(static_cast<std::size_t>(copied.data() - tools_.copy.data()) - 1, copied.size()));
    }

private:
    struct Tools {
        ondemand::parser parser;
        std::string copy;
    };

    /// Each thread keeps its buffers, unless they would stay large.
    static constexpr std::size_t keptSize = 65536;
    static Tools& kept() {
        thread_local Tools tools;
        return tools;
    }

    std::string_view text_;
    std::optional<Tools> own_;
    Tools& tools_;
    ondemand::document document_;
};

/// The on-demand parser checks only what is read, so this reads everything.
void check(ondemand::value value, std::size_t depth) {
    const ondemand::json_type type = value.type();
    const bool nests = type == ondemand::json_type::array || type == ondemand::json_type::object;
    if (nests && depth >= maxDepth) throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);

    if (type == ondemand::json_type::array) {
        for (const ondemand::value element : value.get_array()) check(element, depth + 1);
    } else if (type == ondemand::json_type::object) {
        for (ondemand::field member : value.get_object()) {
            member.unescaped_key().value();
            check(member.value(), depth + 1);
        }
    } else if (type == ondemand::json_type::string) {
        value.get_string().value();
    } else {
        const auto token = trim(value.raw_json_token(), " \t\r\n");
        if (!isNumber(token) && token != "true" && token != "false" && token != "null") {
            throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
        }
    }
}

std::string explain(simdjson::error_code code) {
    switch (code) {
    case simdjson::DEPTH_ERROR:
        return fmt::format("it is nested more than {} deep", maxDepth);
    case simdjson::UTF8_ERROR:
        return "it is not UTF-8";
    case simdjson::UNESCAPED_CHARS:
    case simdjson::STRING_ERROR:
        return "a string has a bad escape or an unescaped control character";
    case simdjson::UNCLOSED_STRING:
        return "a string is never closed";
    default:
        return "a value, comma, quote or bracket is missing or misplaced";
    }
}

}  // namespace

Parsed parse(std::string_view text) {
    text = trim(withoutByteOrderMark(text), " \t\r\n");
    try {
        Pass pass(text);
        std::size_t count = 0;
        for (const ondemand::value value : pass.values()) {
            check(value, 0);
            ++count;
        }
        if (count != 1 || !pass.atEnd()) return {.problem = explain(simdjson::TAPE_ERROR)};
        return {.value = Value(text)};
    } catch (const simdjson::simdjson_error& error) {
        return {.problem = explain(error.error())};
    }
}

bool isNumber(std::string_view text) {
    const auto skip = [&](char c) {
        const bool found = !text.empty() && lower(text.front()) == c;
        if (found) text.remove_prefix(1);
        return found;
    };
    const auto skipDigits = [&] {
        const auto before = text.size();
        while (!text.empty() && isDigit(text.front())) text.remove_prefix(1);
        return text.size() < before;
    };
    skip('-');
    if (!skip('0') && !skipDigits()) return false;
    if (skip('.') && !skipDigits()) return false;
    if (skip('e')) {
        if (!skip('+')) skip('-');
        if (!skipDigits()) return false;
    }
    return text.empty();
}

Kind Value::kind() const {
    switch (text_.front()) {
    case '{':
        return Kind::object;
    case '[':
        return Kind::array;
    case '"':
        return Kind::string;
    case 'n':
        return Kind::null;
    case 't':
    case 'f':
        return Kind::boolean;
    default:
        return Kind::number;
    }
}

std::string Value::string() const {
    if (!is(Kind::string)) return std::string(text_);
    if (text_.find('\\') == std::string_view::npos) return std::string(text_.substr(1, text_.size() - 2));
    Pass pass(text_);
    return std::string(pass.value().get_string().value());
}

std::vector<Value> Value::elements() const {
    std::vector<Value> elements;
    if (!is(Kind::array)) return elements;
    Pass pass(text_);
    for (const ondemand::value element : pass.value().get_array()) elements.push_back(pass.skip(element));
    return elements;
}

Object Value::members() const {
    Object members;
    if (!is(Kind::object)) return members;
    members.reserve(4);
    Pass pass(text_);
    for (ondemand::field member : pass.value().get_object()) {
        std::string key(member.unescaped_key().value());
        members.push_back({std::move(key), pass.skip(member.value())});
    }
    return members;
}

std::optional<Value> Object::find(std::string_view key) const {
    for (const auto& member : *this) {
        if (member.key == key) return member.value;
    }
    return std::nullopt;
}

std::optional<std::string> Object::string(std::string_view key) const {
    const Value value = get(key);
    if (!value.is(Kind::string)) return std::nullopt;
    return value.string();
}

}  // namespace json
}  // namespace howdah
