#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::host {
namespace {

using Form = Keyword::Form;

std::string unescape(const Use& use) {
    constexpr std::string_view letters = "tnrs\\";
    constexpr std::string_view meanings = "\t\n\r \\";
    const std::string& text = use.line.text;
    std::string result;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\\') {
            result += text[i];
            continue;
        }
        const auto letter = ++i < text.size() ? letters.find(text[i]) : std::string_view::npos;
        if (letter == std::string_view::npos) {
            use.refuse(fmt::format("@{} has an unknown escape.", use.line.name),
                       R"(Use \t, \n, \r, \s for a space, or \\.)");
        }
        result += meanings[letter];
    }
    return result;
}

/// Without `@`, only signs and escapes count, so that "Separator characters are dropped" stays prose.
bool isDelimiter(const Routine& /*routine*/, std::string_view text) {
    return text.find_first_of(" \t") == std::string_view::npos && !isWord(trim(text, "."));
}

void applySeparator(const Use& use) {
    use.routine.raw.separator = unescape(use);
    if (use.routine.raw.separator.find('"') != std::string::npos) {
        use.refuse("A separator cannot hold the quote that CSV puts around text.", "Use another character.");
    }
}

void applyErrorPolicy(const Use& use) {
    const auto policy = use.defaults.errorPolicies.find(lower(use.line.text));
    if (policy == use.defaults.errorPolicies.end()) {
        use.refuse(fmt::format("There is no error policy \"{}\".", use.line.text),
                   fmt::format("Define it under [error_policies], as in {}.23505 = 422.", use.line.text));
    }
    use.draft.policy.errors = &policy->second;
}

}  // namespace

std::vector<Rule> responseRules() {
    using NullResult = Endpoint::NullResult;
    return {
        {.keyword = {.names = {"single", "single_record", "single_result"}, .example = "@single", .perStatement = true},
         .apply = [](const Use& use) { use.routine.steps.at(use.line.statement).result.single = use.on(); },
         .setting = true},
        {.keyword = {{"void", "void_result"}, Form::flag, "@void"},
         .apply = [](const Use& use) { use.draft.discardsResult = use.on(); },
         .setting = true},
        {.keyword = {{"nested", "nested_json", "nested_composite"}, Form::flag, "@nested"},
         .apply = [](const Use& use) { use.draft.nested = true; }},
        {.keyword = {{"raw", "raw_mode", "raw_results"}, Form::flag, "@raw"},
         .apply = [](const Use& use) { use.routine.raw.enabled = use.on(); },
         .setting = true},
        {.keyword = {{"separator", "raw_separator"}, Form::text, "@separator ,"},
         .apply = applySeparator,
         .acceptsBare = isDelimiter,
         .setting = true},
        {.keyword = {{"new_line", "raw_new_line"}, Form::text, R"(@new_line \r\n)"},
         .apply = [](const Use& use) { use.routine.raw.newLine = unescape(use); },
         .acceptsBare = isDelimiter,
         .setting = true},
        {.keyword = {{"columns", "names", "column_names"}, Form::flag, "@columns"},
         .apply = [](const Use& use) { use.routine.raw.columnNames = use.on(); },
         .setting = true},
        choiceRule<NullResult>({"response_null_handling", "response_null"},
                               "@response_null empty_string, null_literal or no_content",
                               {{"empty_string empty", NullResult::emptyBody},
                                {"null_literal null", NullResult::word},
                                {"no_content 204 204_no_content", NullResult::noContent}},
                               [](const Use& use, NullResult mode) { use.routine.endpoint.nullResult = mode; }),
        {.keyword = {{"buffer_rows", "buffer"}, Form::word, "@buffer_rows 100"},
         .apply = [](const Use& use) { use.draft.policy.bufferRows = *parseCount(use.line.text); },
         .accepts = [](std::string_view text) { return parseCount(text).value_or(0) > 0; },
         .setting = true},
        {.keyword = {{"timeout", "command_timeout"}, Form::text, "@timeout 5s"},
         .apply = [](const Use& use) { use.routine.timeout = *parseDuration(use.line.text); },
         .accepts = [](std::string_view text) { return parseDuration(text) > std::chrono::microseconds::zero(); },
         .setting = true},
        {.keyword = {{"error_code_policy", "error_code_policy_name", "error_code"},
                     Form::word,
                     "@error_code_policy strict"},
         .apply = applyErrorPolicy,
         .setting = true},
    };
}

void addResponseHeader(const Use& use, std::string_view name) {
    if (isOneOf(name, "content-length transfer-encoding connection keep-alive upgrade trailer date")) {
        use.refuse(fmt::format("Only the server can write the header {}.", name), "Remove the line.");
    }
    const bool isType = isOneOf(name, "content-type content_type");
    use.routine.endpoint.headers.push_back({isType ? "Content-Type" : std::string(name), use.line.text});
}

}  // namespace howdah::host
