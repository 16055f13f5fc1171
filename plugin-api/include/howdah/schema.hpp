#pragma once

#include <howdah/json.hpp>
#include <howdah/routine.hpp>

/// JSON Schema for the model. Each function writes one schema. Thread: any.
namespace howdah::schema {

/// The plain kind that every client accepts: one `type`, everything inline, and no numeric `format`.
void writeInput(json::Writer& out, const Parameter& parameter);

/// Accepts all that the host writes for a step's result as JSON, NULL and NaN included.
void writeResult(json::Writer& out, const Result& result);
/// The `properties` of a result that is one object: a row, or a keyed result.
void writeProperties(json::Writer& out, const Routine& routine);

}  // namespace howdah::schema
