#include "values/row_format.hpp"

#include "values/literal_reader.hpp"
#include "values/to_json.hpp"

#include <howdah/text.hpp>

#include <boost/algorithm/hex.hpp>

namespace howdah::host {
namespace {

using Kind = Type::Kind;

Cell cellAt(const PGresult* rows, int row, std::size_t column) {
    const auto text = cell(rows, row, static_cast<int>(column));
    if (text.empty() && PQgetisnull(rows, row, static_cast<int>(column)) == 1) return std::nullopt;
    return text;
}

void appendColumn(Appender& out, const Column& column, Cell value) {
    if (!column.viaToJson) {
        (column.flattened ? appendMembers : host::appendJson)(out, *column.type, value);
        return;
    }
    const auto converted = value ? json::Value(trim(*value)) : json::Value();
    (column.flattened ? appendConvertedMembers : appendConverted)(out, *column.type, converted);
}

/// Joins the values of one raw row.
class RawRow {
public:
    RawRow(Appender& out, const RawFormat& raw) : out_(out), separator_(raw.separator) {}

    void add(Kind kind, Cell value) {
        if (!std::exchange(first_, false)) out_ += separator_;
        const auto text = value.value_or("");
        const bool plain = kind == Kind::integer || kind == Kind::decimal || kind == Kind::boolean;
        if (separator_.empty() || (plain && text.find(separator_) == std::string_view::npos)) {
            out_ += text;
            return;
        }
        // A spreadsheet would run it as a formula. The apostrophe is how it is told that a cell is text.
        const bool freeText = kind == Kind::text || kind == Kind::enumeration || kind == Kind::other;
        const bool formula = freeText && text.find_first_of("=+-@\t\r") <= text.find_first_not_of(" \n") &&
                             text.find_first_not_of(" \n") != std::string_view::npos;
        out_ += formula ? enquote("'" + std::string(text), '"') : enquote(text, '"');
    }

private:
    Appender& out_;
    std::string_view separator_;
    bool first_ = true;
};

}  // namespace

RowFormat::RowFormat(const Result& result, bool byName) : result_(&result), byName_(byName) {
    for (const auto& column : result.columns) {
        std::string& key = keys_.emplace_back(keys_.empty() ? "{" : ",");
        if (!column.flattened) json::Writer(key).key(column.name);
    }
}

bool RowFormat::matches(const PGresult* rows) const {
    const auto& columns = result_->columns;
    if (static_cast<std::size_t>(PQnfields(rows)) != columns.size()) return false;
    for (int i = 0; const auto& column : columns) {
        if (PQftype(rows, i) != (column.viaToJson ? oids::json : column.type->baseOid)) return false;
        if (byName_ && column.sqlName != PQfname(rows, i)) return false;
        ++i;
    }
    return true;
}

void RowFormat::appendJson(Appender& out, const PGresult* rows, int row) const {
    const auto& columns = result_->columns;
    if (result_->row == Result::Row::value) {
        appendColumn(out, columns.front(), cellAt(rows, row, 0));
        return;
    }
    if (columns.empty()) out += '{';
    for (std::size_t i = 0; i < columns.size(); ++i) {
        out += keys_[i];
        appendColumn(out, columns[i], cellAt(rows, row, i));
    }
    out += '}';
}

void RowFormat::appendRaw(Appender& out, const PGresult* rows, int row, const RawFormat& raw) const {
    RawRow line(out, raw);
    for (std::size_t i = 0; const auto& column : result_->columns) {
        const Cell value = cellAt(rows, row, i++);
        const auto& fields = column.type->fields;
        if (!column.flattened) {
            line.add(column.type->kind, value);
        } else if (value) {
            forEachField(*value, fields.size(),
                         [&](auto index, Cell field) { line.add(fields[index].type->kind, field); });
        } else {
            for (const auto& field : fields) line.add(field.type->kind, std::nullopt);
        }
    }
}

void RowFormat::appendRawHeader(Appender& out, const RawFormat& raw) const {
    RawRow line(out, raw);
    for (const auto& column : result_->columns) {
        if (!column.flattened) {
            line.add(Kind::text, column.sqlName);
            continue;
        }
        for (const auto& field : column.type->fields) line.add(Kind::text, field.sqlName);
    }
}

void appendBytes(Appender& out, std::string_view hex) {
    if (!hex.starts_with("\\x")) throw ShapeChanged();
    const auto size = hex.size() / 2 - 1;
    boost::algorithm::unhex(hex.begin() + 2, hex.end(), out.room(size));
    out.advance(size);
}

}  // namespace howdah::host
