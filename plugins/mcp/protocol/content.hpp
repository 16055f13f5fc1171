#pragma once

#include "protocol/protocol.hpp"

#include <howdah/json.hpp>

/// The blocks that tool results and prompts are made of.
namespace howdah::mcp {

void writeTextBlock(json::Writer& out, std::string_view text);

/// An image or audio block if the type is one of those, and otherwise a resource with that URI.
void writeMediaBlock(json::Writer& out, std::string_view bytes, std::string_view mediaType, std::string_view uri);

/// A block that a routine has made, or a string for a text block. False if it is neither.
bool writeBlock(json::Writer& out, json::Value block, Revision revision);

/// The values in a routine's JSON result: those of an array, or else the one. Nulls are left out.
std::vector<json::Value> itemsOf(std::string_view result);

}  // namespace howdah::mcp
