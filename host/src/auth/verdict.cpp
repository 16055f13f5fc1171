#include "auth/verdict.hpp"

#include "values/to_json.hpp"

#include <howdah/report.hpp>
#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::host {
namespace {

int statusFrom(const Literal& value) {
    if (value == "t" || value == "200") return 200;
    const auto number = parseCount(value.value_or("")).value_or(0);
    return number >= 400 && number <= 599 ? static_cast<int>(number) : 401;
}

}  // namespace

Verdict::Verdict(std::span<const Column> columns, std::span<const Literal> row)
    : needsPassword(std::ranges::count(columns, "hash", &Column::sqlName) > 0) {
    // A function that returns one row gives a row of NULLs where its query found none.
    if (std::ranges::none_of(row, &Literal::has_value)) return;
    status = 200;
    json::Writer out(claims);
    out.beginObject();
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::string& name = columns[i].sqlName;
        if (name == "status") {
            status = statusFrom(row[i]);
        } else if (name == "hash" || name == "scheme" || name == "body") {
            (name == "hash" ? hash : (name == "scheme" ? scheme : body)) = row[i];
        } else if (row[i]) {
            out.key(name).raw(toJson(*columns[i].type, *row[i]));
        }
    }
    out.endObject();
}

void checkVerdictColumns(std::span<const Column> columns) {
    if (columns.empty())
        throw Fault("A sign-in needs a row with named columns.", "Return status, user_id and the like.");
    for (const auto& column : columns) {
        const auto kind = column.type->kind;
        if (column.sqlName == "?column?" || column.viaToJson) {
            throw Fault("A column of the sign-in's row cannot be a claim.", "Give each one a name and a plain type.");
        }
        if (column.sqlName == "status" && kind != Type::Kind::boolean && kind != Type::Kind::integer) {
            throw Fault("The column status must be a boolean or an integer.", "Cast it, or give it another name.");
        }
        if (std::ranges::count(words("exp nbf iat iss aud jti"), column.sqlName) > 0) {
            throw Fault("The claim " + column.sqlName + " is the server's to write.", "Give the column another name.");
        }
    }
}

}  // namespace howdah::host
