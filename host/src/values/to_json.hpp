#pragma once

#include <howdah/json.hpp>
#include <howdah/type.hpp>

#include <optional>
#include <string>
#include <string_view>

/// From PostgreSQL's text to what its to_json() would give, with camelCase field names. These throw ShapeChanged.
namespace howdah::host {

/// A value in PostgreSQL's text, or nothing for NULL.
using Cell = std::optional<std::string_view>;

void appendJson(Appender& out, const Type& type, Cell value);
std::string toJson(const Type& type, Cell value);
/// A composite's fields as members, without the braces.
void appendMembers(Appender& out, const Type& type, Cell value);

/// The same two, for a value that to_json() itself has written.
void appendConverted(Appender& out, const Type& type, json::Value value);
void appendConvertedMembers(Appender& out, const Type& type, json::Value value);

}  // namespace howdah::host
