#include "values/to_json.hpp"

#include "values/literal_reader.hpp"

#include <howdah/text.hpp>

#include <algorithm>
#include <utility>

namespace howdah::host {
namespace {

using Kind = Type::Kind;

void appendKey(Appender& out, const Type& composite, std::size_t index) {
    if (index > 0) out += ',';
    json::appendString(out, composite.fields[index].name);
    out += ':';
}

template <typename Item, typename Append>
void appendList(Appender& out, const std::vector<Item>& items, Append append) {
    out += '[';
    for (const auto& item : items) {
        if (&item != items.data()) out += ',';
        append(item);
    }
    out += ']';
}

/// `2024-01-01 06:00:00+00 BC` becomes `2024-01-01T06:00:00+00:00 BC`.
void appendTimestamp(Appender& out, std::string_view text, bool zoned) {
    // Only a routine that sets DateStyle itself can get here with another style.
    const auto dash = static_cast<std::size_t>(std::ranges::find_if_not(text, isDigit) - text.begin());
    if (!text.ends_with("infinity") && (dash < 4 || dash >= text.size() || text[dash] != '-')) throw ShapeChanged();
    const std::string_view era = text.ends_with(" BC") ? " BC" : "";
    text.remove_suffix(era.size());
    const auto [date, time] = cut(text, ' ');
    out += '"';
    out += date;
    if (!time.empty()) {
        out += 'T';
        out += time;
        if (zoned && !isDigit(text[text.size() - 3]) && text[text.size() - 3] != ':') out += ":00";
    }
    if (!era.empty()) out += era;
    out += '"';
}

void appendArray(Appender& out, const Type& element, std::string_view text) {
    // Bounds other than the usual come first, as in [0:1]={7,8}. JSON has no place for them.
    if (text.starts_with('[')) text = cut(text, '=').second;
    if (!text.starts_with('{')) {
        // int2vector and oidvector are arrays that print as words.
        appendList(out, split(text, " "), [&](std::string_view word) { appendJson(out, element, word); });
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
void appendRecord(Appender& out, std::string_view text) {
    static const Type textType{.kind = Kind::text};
    LiteralReader reader(text);
    reader.require('(');
    char before = '[';
    do {
        out += std::exchange(before, ',');
        appendJson(out, textType, reader.field());
    } while (reader.take(','));
    out += ']';
}

}  // namespace

void appendJson(Appender& out, const Type& type, Cell value) {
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

std::string toJson(const Type& type, Cell value) {
    std::string text;
    {
        Appender out(text);
        appendJson(out, type, value);
    }
    return text;
}

void appendMembers(Appender& out, const Type& type, Cell value) {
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

void appendConverted(Appender& out, const Type& type, json::Value value) {
    const bool opaque = type.kind == Kind::json || (type.castsToJson && type.element == nullptr && type.fields.empty());
    if (value.is(json::Kind::array) && !opaque) {
        // Inside an array, a further array is another dimension, unless the elements are arrays themselves.
        const Type& element = type.kind == Kind::array ? *type.element : type;
        appendList(out, value.elements(), [&](json::Value item) { appendConverted(out, element, item); });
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

void appendConvertedMembers(Appender& out, const Type& type, json::Value value) {
    const auto members = value.members();
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
        appendKey(out, type, i);
        const Field& field = type.fields[i];
        const bool inPlace = i < members.size() && members[i].key == field.sqlName;
        appendConverted(out, *field.type, inPlace ? members[i].value : members.get(field.sqlName));
    }
}

}  // namespace howdah::host
