#include "values/to_json.hpp"

#include "values/literal_reader.hpp"

#include <howdah/text.hpp>

namespace howdah::host {
namespace {

using Kind = Type::Kind;

void appendKey(std::string& out, const Type& composite, std::size_t index) {
    if (index > 0) out += ',';
    json::appendString(out, composite.fields[index].name);
    out += ':';
}

/// `2024-01-01 06:00:00+00 BC` becomes `2024-01-01T06:00:00+00:00 BC`.
void appendTimestamp(std::string& out, std::string_view text, bool zoned) {
    // Only a routine that sets DateStyle itself can get here with another style.
    const auto dash = text.find_first_not_of("0123456789");
    if (!text.ends_with("infinity") && (dash < 4 || dash >= text.size() || text[dash] != '-')) throw ShapeChanged();
    const std::size_t start = out.size() + 1;
    json::appendString(out, text);
    const auto gap = text.find(' ');
    if (gap == std::string_view::npos || text.substr(gap) == " BC") return;
    out[start + gap] = 'T';
    const auto end = text.size() - (text.ends_with(" BC") ? 3 : 0);
    if (zoned && end >= 3 && (text[end - 3] == '+' || text[end - 3] == '-')) out.insert(start + end, ":00");
}

void appendArray(std::string& out, const Type& element, std::string_view text) {
    // Bounds other than the usual come first, as in [0:1]={7,8}. JSON has no place for them.
    if (text.starts_with('[')) text = cut(text, '=').second;
    if (!text.starts_with('{')) {
        // int2vector and oidvector are arrays that print as words.
        json::Writer list(out);
        list.beginArray();
        for (const auto word : split(text, " ")) {
            std::string item;
            appendJson(item, element, word);
            list.raw(item);
        }
        list.endArray();
        return;
    }
    for (LiteralReader reader(text); !reader.atEnd();) {
        if (reader.take('{')) {
            out += '[';
        } else if (reader.take('}')) {
            out += ']';
        } else if (reader.take(element.delimiter)) {
            out += ',';
        } else {
            appendJson(out, element, reader.element(element.delimiter));
        }
    }
}

/// Nothing says what an anonymous record's fields are, so they are strings, by position.
void appendRecord(std::string& out, std::string_view text) {
    LiteralReader reader(text);
    json::Writer list(out);
    reader.require('(');
    list.beginArray();
    do {
        const auto field = reader.field();
        if (field) {
            list.string(*field);
        } else {
            list.raw("null");
        }
    } while (reader.take(','));
    list.endArray();
}

}  // namespace

void appendJson(std::string& out, const Type& type, Cell value) {
    if (!value) {
        out += "null";
        return;
    }
    const std::string_view text = *value;
    switch (type.kind) {
    case Kind::boolean:
        if (text != "t" && text != "f") throw ShapeChanged();
        out += text == "t" ? std::string_view("true") : std::string_view("false");
        break;
    case Kind::integer:
    case Kind::decimal:
        if (type.quoted || !json::isNumber(text)) {
            json::appendString(out, text);
        } else {
            out += text;
        }
        break;
    case Kind::json:
        out += text;
        break;
    case Kind::date:
    case Kind::timestamp:
    case Kind::timestampTz:
        appendTimestamp(out, text, type.kind == Kind::timestampTz);
        break;
    case Kind::array:
        appendArray(out, *type.element, text);
        break;
    case Kind::composite:
        out += '{';
        appendMembers(out, type, value);
        out += '}';
        break;
    case Kind::record:
        appendRecord(out, text);
        break;
    default:
        json::appendString(out, text);
    }
}

void appendMembers(std::string& out, const Type& type, Cell value) {
    const auto appendMember = [&](std::size_t index, Cell field) {
        appendKey(out, type, index);
        appendJson(out, *type.fields[index].type, field);
    };
    if (value) {
        forEachField(*value, type.fields.size(), appendMember);
    } else {
        for (std::size_t i = 0; i < type.fields.size(); ++i) appendMember(i, std::nullopt);
    }
}

void appendConverted(std::string& out, const Type& type, json::Value value) {
    const bool opaque = type.kind == Kind::json || (type.castsToJson && type.element == nullptr && type.fields.empty());
    if (value.is(json::Kind::array) && !opaque) {
        // Inside an array, a further array is another dimension, unless the elements are arrays themselves.
        const Type& element = type.kind == Kind::array ? *type.element : type;
        out += '[';
        for (const auto& item : value.elements()) {
            if (out.back() != '[') out += ',';
            appendConverted(out, element, item);
        }
        out += ']';
    } else if (value.is(json::Kind::object) && type.kind == Kind::composite) {
        out += '{';
        appendConvertedMembers(out, type, value);
        out += '}';
    } else if (value.is(json::Kind::number) && type.quoted) {
        json::appendString(out, value.text());
    } else {
        out += value.text();
    }
}

void appendConvertedMembers(std::string& out, const Type& type, json::Value value) {
    const auto members = value.members();
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
        appendKey(out, type, i);
        appendConverted(out, *type.fields[i].type, members.get(type.fields[i].sqlName));
    }
}

}  // namespace howdah::host
