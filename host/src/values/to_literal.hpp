#pragma once

#include <howdah/json.hpp>
#include <howdah/routine.hpp>

#include <span>
#include <stdexcept>
#include <string_view>

/// From what callers send to literals, which PostgreSQL then parses. These throw BadValue.
namespace howdah::host {

/// Its message follows a parameter's name, as in "has no field x".
struct BadValue : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A whole argument. A string may stand for an array, an object or JSON, as models send them.
Literal literalFromJson(const Type& type, json::Value value);
/// Text from a URL or a body.
Literal literalFromText(const Type& type, std::string_view text);
Literal literalFromBytes(const Type& type, std::string_view bytes);

std::string arrayLiteral(std::span<const Literal> elements, char delimiter = ',');
std::string rowLiteral(std::span<const Literal> fields);

}  // namespace howdah::host
