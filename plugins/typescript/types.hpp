#pragma once

#include <howdah/routine.hpp>

/// The model's types in TypeScript.
namespace howdah::typescript {

/// As a string literal.
std::string literalOf(std::string_view text);
std::string member(std::string_view name, std::string_view type, bool optional = false);
/// A comment for the next line. Empty for no text.
std::string remark(std::string_view text, std::string_view indent);

std::string inputType(const Type& type);
/// What a call gives.
std::string resultType(const Routine& routine);
/// How the runtime is to read its body.
std::string_view resultForm(const Routine& routine);

}  // namespace howdah::typescript
