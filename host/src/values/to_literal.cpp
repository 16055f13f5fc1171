#include "values/to_literal.hpp"

#include "values/utc.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>
#include <boost/algorithm/hex.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace howdah::host {
namespace {

using Kind = Type::Kind;

/// Arrays, rows and hstore all read this quoting.
void appendItem(std::string& out, const Literal& item, std::string_view null) {
    if (!item) {
        out += null;
        return;
    }
    out += '"';
    for (const char c : *item) {
        if (c == '"' || c == '\\') out += '\\';
        out += c;
    }
    out += '"';
}

std::string scalar(const Type& type, std::string text) {
    // libpq would end the value there.
    if (text.find('\0') != std::string::npos) throw BadValue("holds a NUL character, which PostgreSQL cannot store");
    if (type.kind == Kind::timestamp || type.kind == Kind::time) return shiftedToUtc(text).value_or(text);
    return text;
}

Literal nested(const Type& type, json::Value value);

void appendDimension(std::string& out, const Type& element, json::Value array, int depth = 1) {
    // PostgreSQL's own limit. Checking it here keeps deep input from being read once for each level.
    if (depth > 6) throw BadValue("has more than the 6 dimensions that an array can have");
    const bool elementsMayBeArrays = element.kind == Kind::json || element.kind == Kind::array;
    out += '{';
    for (const auto& item : array.elements()) {
        if (out.back() != '{') out += element.delimiter;
        if (item.is(json::Kind::array) && !elementsMayBeArrays) {
            appendDimension(out, element, item, depth + 1);
        } else {
            appendItem(out, nested(element, item), "NULL");
        }
    }
    out += '}';
}

std::string composite(const Type& type, json::Value object) {
    std::vector<Literal> fields(type.fields.size());
    std::vector<bool> seen(fields.size());
    std::vector<std::pair<std::string_view, std::size_t>> byName;
    byName.reserve(fields.size());
    for (const auto& field : type.fields) byName.emplace_back(field.name, byName.size());
    std::ranges::sort(byName);
    for (const auto& member : object.members()) {
        const auto field = std::ranges::lower_bound(byName, std::pair<std::string_view, std::size_t>(member.key, 0));
        if (field == byName.end() || field->first != member.key) {
            std::vector<std::string_view> names;
            for (const auto& each : type.fields) names.push_back(each.name);
            throw BadValue(
                fmt::format("has no field \"{}\"; its fields are {}", excerpt(member.key), fmt::join(names, ", ")));
        }
        const auto index = field->second;
        if (seen[index]) throw BadValue(fmt::format("has the field \"{}\" twice", member.key));
        seen[index] = true;
        fields[index] = nested(*type.fields[index].type, member.value);
    }
    return rowLiteral(fields);
}

std::string hstore(const Type& type, json::Value object) {
    std::string out;
    for (const auto& member : object.members()) {
        if (!out.empty()) out += ',';
        appendItem(out, scalar(type, member.key), {});
        out += "=>";
        appendItem(out, member.value.is(json::Kind::null) ? Literal() : scalar(type, member.value.string()), "NULL");
    }
    return out;
}

/// Inside an array or a composite, a JSON string for a json value is that string, just as results have it.
Literal nested(const Type& type, json::Value value) {
    if (value.is(json::Kind::null)) return std::nullopt;
    if (type.kind == Kind::json) return std::string(value.text());
    if (value.is(json::Kind::array) && type.kind == Kind::array) {
        std::string out;
        appendDimension(out, *type.element, value);
        return out;
    }
    if (value.is(json::Kind::object) && type.kind == Kind::composite) return composite(type, value);
    if (value.is(json::Kind::object) && type.pairs) return hstore(type, value);
    if (type.kind == Kind::array && !value.is(json::Kind::string)) throw BadValue("must be an array");

    std::string text = value.string();
    // JSON Schema counts 7.0 and 1e3 as integers.
    if (type.kind == Kind::integer && value.is(json::Kind::number) && text.find_first_of(".eE") != std::string::npos) {
        double number = 0;
        const bool read = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
        // Up to 15 digits, a double tells every whole number from every other number.
        if (read && text.size() <= 15 && std::abs(number) < 1e15 && number == std::trunc(number))
            text = fmt::format("{:.0f}", number);
    }
    return scalar(type, std::move(text));
}

}  // namespace

Literal literalFromJson(const Type& type, json::Value value) {
    const bool mayHoldJson = type.kind == Kind::json || type.kind == Kind::array || type.kind == Kind::composite;
    if (mayHoldJson && value.is(json::Kind::string)) return literalFromText(type, value.string());
    return nested(type, value);
}

Literal literalFromText(const Type& type, std::string_view text) {
    if (!isUtf8(text)) throw BadValue("is not UTF-8");
    if (type.kind == Kind::array || type.kind == Kind::composite) {
        // Anything else is left to PostgreSQL, which reads {1,2} and (a,b).
        const auto parsed = json::parse(text).value;
        const auto wanted = type.kind == Kind::array ? json::Kind::array : json::Kind::object;
        if (parsed && parsed->is(wanted)) return nested(type, *parsed);
    }
    return scalar(type, std::string(text));
}

Literal literalFromBytes(const Type& type, std::string_view bytes) {
    if (type.kind != Kind::bytes) return literalFromText(type, bytes);
    std::string hex = "\\x";
    hex.reserve(2 + 2 * bytes.size());
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(hex));
    return hex;
}

std::string arrayLiteral(std::span<const Literal> elements, char delimiter) {
    std::string out = "{";
    for (const auto& element : elements) {
        if (&element != elements.data()) out += delimiter;
        appendItem(out, element, "NULL");
    }
    return out += '}';
}

std::string rowLiteral(std::span<const Literal> fields) {
    std::string out = "(";
    for (const auto& field : fields) {
        if (&field != fields.data()) out += ',';
        appendItem(out, field, {});
    }
    return out += ')';
}

}  // namespace howdah::host
