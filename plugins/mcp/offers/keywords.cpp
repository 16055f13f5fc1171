#include "offers/keywords.hpp"

namespace howdah::mcp {
namespace {

using Form = Keyword::Form;

Keyword detail(std::vector<std::string> names, Form form, std::string example) {
    return {.names = std::move(names), .form = form, .example = std::move(example), .needsAt = true};
}

Keyword exposing(std::vector<std::string> names, Form form, std::string example) {
    Keyword keyword = detail(std::move(names), form, std::move(example));
    keyword.exposes = true;
    return keyword;
}

}  // namespace

std::vector<Keyword> keywords() {
    return {
        exposing({"mcp"}, Form::optionalText, "@mcp Look up an order"),
        exposing({"mcp_description", "mcp_desc"}, Form::text, "@mcp_description Look up an order"),
        exposing({"mcp_name"}, Form::word, "@mcp_name find_order"),
        exposing({"mcp_prompt"}, Form::optionalText, "@mcp_prompt Review an order"),
        exposing({"mcp_resource"}, Form::text, "@mcp_resource shop://orders/{id} One order"),
        exposing({"mcp_complete"}, Form::words, "@mcp_complete city"),
        detail({"mcp_title"}, Form::text, "@mcp_title Find an order"),
        detail({"mcp_hint", "mcp_hints"}, Form::words, "@mcp_hint idempotent, closed_world"),
        detail({"mcp_media_type"}, Form::word, "@mcp_media_type image/png"),
        detail({"mcp_content"}, Form::flag, "@mcp_content"),
        detail({"mcp_confirm"}, Form::optionalText, "@mcp_confirm Refund this order?"),
        detail({"mcp_ask"}, Form::text, "@mcp_ask reason Why is the order refunded?"),
        detail({"mcp_interactive"}, Form::flag, "@mcp_interactive"),
    };
}

}  // namespace howdah::mcp
