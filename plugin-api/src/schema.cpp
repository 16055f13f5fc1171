#include <howdah/schema.hpp>

namespace howdah::schema {
namespace {

using Kind = Type::Kind;

std::string_view jsonType(const Type& type) {
    if (type.quoted) return "string";
    switch (type.kind) {
    case Kind::boolean:
        return "boolean";
    case Kind::integer:
        return "integer";
    case Kind::decimal:
        return "number";
    case Kind::array:
    case Kind::record:
        return "array";
    case Kind::json:
    case Kind::composite:
        return "object";
    default:
        return "string";
    }
}

std::string_view inputFormat(const Type& type) {
    switch (type.kind) {
    case Kind::uuid:
        return "uuid";
    case Kind::date:
        return "date";
    case Kind::timestamp:
    case Kind::timestampTz:
        return "date-time";
    default:
        return {};
    }
}

/// What a model cannot tell from the JSON type.
std::string inputHint(const Type& type) {
    if (type.kind == Kind::json) return "Any JSON value. A string is read as JSON text.";
    if (type.kind == Kind::bytes) return "Bytes in hex, after \\x.";
    const bool ownSyntax = type.kind == Kind::other || type.kind == Kind::quantity || type.kind == Kind::time;
    return ownSyntax || type.quoted ? "A PostgreSQL " + type.sqlName + ", as text." : std::string();
}

void writeInputType(json::Writer& out, const Type& type, const std::string& description) {
    out.beginObject().key("type").string(jsonType(type)).optional("format", inputFormat(type));
    out.optional("description", description.empty() ? inputHint(type) : description);
    if (!type.labels.empty()) out.key("enum").strings(type.labels);
    if (type.kind == Kind::array) writeInputType(out.key("items"), *type.element, {});
    if (jsonType(type) == "object") {
        out.key("properties").beginObject();
        for (const auto& field : type.fields) writeInputType(out.key(field.name), *field.type, {});
        out.endObject();
    }
    out.endObject();
}

/// Outputs have no `format`, which `infinity` and BC dates would break, and no `enum`, which can grow.
void writeOutputType(json::Writer& out, const Type& type, bool viaToJson, bool inArray = false) {
    out.beginObject();
    const bool container = type.kind == Kind::array || type.kind == Kind::composite;
    const bool anyValue = type.kind == Kind::json || (viaToJson && type.castsToJson && !container);
    if (!anyValue) {
        out.key("type").beginArray().string(jsonType(type));
        if (type.kind == Kind::decimal && !type.quoted) out.string("string");
        // Any PostgreSQL array can have more dimensions than it was declared with.
        if (inArray && jsonType(type) != "array") out.string("array");
        out.string("null").endArray();
    }
    if (type.kind == Kind::array && !inArray) writeOutputType(out.key("items"), *type.element, viaToJson, true);
    if (type.kind == Kind::composite) {
        out.key("properties").beginObject();
        for (const auto& field : type.fields) writeOutputType(out.key(field.name), *field.type, viaToJson);
        out.endObject();
    }
    out.endObject();
}

void writeColumns(json::Writer& out, const Result& result) {
    out.beginObject();
    for (const auto& column : result.columns) {
        if (!column.flattened) {
            writeOutputType(out.key(column.name), *column.type, column.viaToJson);
            continue;
        }
        for (const auto& field : column.type->fields) {
            writeOutputType(out.key(field.name), *field.type, column.viaToJson);
        }
    }
    out.endObject();
}

void writeRow(json::Writer& out, const Result& result) {
    if (result.row == Result::Row::value) {
        writeOutputType(out, *result.columns.front().type, result.columns.front().viaToJson);
        return;
    }
    out.beginObject().key("type").raw(result.single ? R"(["object","null"])" : R"("object")");
    writeColumns(out.key("properties"), result);
    out.endObject();
}

}  // namespace

void writeInput(json::Writer& out, const Parameter& parameter) {
    writeInputType(out, *parameter.type, parameter.description);
}

void writeResult(json::Writer& out, const Result& result) {
    if (result.row == Result::Row::none) {
        out.raw(R"({"type":"integer","description":"Rows affected."})");
    } else if (result.isList()) {
        writeRow(out.beginObject().key("type").string("array").key("items"), result);
        out.endObject();
    } else {
        writeRow(out, result);
    }
}

void writeProperties(json::Writer& out, const Routine& routine) {
    if (!routine.keyed) {
        writeColumns(out, routine.steps.front().result);
        return;
    }
    out.beginObject();
    for (const auto& step : routine.steps) {
        if (!step.skipped) writeResult(out.key(step.key), step.result);
    }
    out.endObject();
}

}  // namespace howdah::schema
