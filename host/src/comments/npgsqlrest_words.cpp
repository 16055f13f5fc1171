#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::host {
namespace {

using Form = Keyword::Form;
using BareTest = std::function<bool(const Routine&, std::string_view)>;

bool areParameters(const Routine& routine, std::string_view text) {
    return std::ranges::all_of(words(text), [&](auto name) { return routine.findParameter(name).has_value(); });
}

BareTest upTo(std::size_t count) {
    return
        [count](const Routine&, std::string_view text) { return words(text).size() <= count && !text.ends_with('.'); };
}

/// No words, or words of which the one at `index` is among the spellings.
BareTest emptyOrWith(std::size_t index, std::string_view spellings) {
    return [index, spellings](const Routine&, std::string_view text) {
        const auto parts = words(text);
        return parts.empty() || (parts.size() > index && isOneOf(parts[index], spellings) && !text.ends_with('.'));
    };
}

bool isProxyLine(const Routine& /*routine*/, std::string_view text) {
    return std::ranges::all_of(words(text), [](auto word) {
        return isOneOf(word, "get post put patch delete") || word.find('/') != std::string_view::npos;
    });
}

bool isStreamLine(const Routine& routine, std::string_view text) {
    return upTo(1)(routine, text) || emptyOrWith(0, "on")(routine, text) || emptyOrWith(1, "on")(routine, text);
}

bool onlyAsSetting(const Routine& /*routine*/, std::string_view /*text*/) {
    return false;
}

Rule unsupported(std::string_view names, Form form, BareTest acceptsBare = {}) {
    const auto spellings = words(names);
    return {.keyword = {{spellings.begin(), spellings.end()}, form},
            .acceptsBare = std::move(acceptsBare),
            .setting = true,
            .unsupported = true};
}

}  // namespace

/// Their forms are here so that a line without `@` can be told from prose. A plugin may claim any of these names.
std::vector<Rule> npgsqlrestWords() {
    return {
        unsupported("validate validation", Form::words, emptyOrWith(1, "using")),
        unsupported("encrypt encrypted protect protected", Form::optionalText, areParameters),
        unsupported("decrypt decrypted unprotect unprotected", Form::optionalText, upTo(3)),
        unsupported("cached", Form::optionalText, areParameters),
        unsupported("cache_expires cache_expires_in", Form::text),
        unsupported("cache_profile", Form::word),
        unsupported("rate_limiter rate_limiter_policy rate_limiter_policy_name", Form::word),
        unsupported("retry_strategy retry_strategy_name retry", Form::word),
        unsupported("sse sse_path sse_events_path", Form::optionalText, isStreamLine),
        unsupported("sse_publish sse_events_publish", Form::optionalText),
        unsupported("sse_subscribe sse_events_subscribe", Form::optionalText),
        unsupported("sse_level sse_events_level", Form::word),
        unsupported("sse_scope sse_events_scope", Form::words),
        unsupported("upload", Form::optionalText,
                    [](const Routine& routine, std::string_view text) {
                        return emptyOrWith(1, "large_object file_system csv excel")(routine, text) ||
                               emptyOrWith(2, "metadata")(routine, text);
                    }),
        unsupported("proxy reverse_proxy", Form::optionalText, isProxyLine),
        unsupported("proxy_out forward_proxy", Form::optionalText, isProxyLine),
        unsupported("table_format", Form::word),
        unsupported("excel_file_name excel_sheet", Form::text),
        unsupported("openapi", Form::optionalText, emptyOrWith(0, "hide hidden ignore tag tags")),
        unsupported("tsclient tsclient_module tsclient_status_code tsclient_events tsclient_parse_url "
                    "tsclient_parse_request tsclient_export_url tsclient_url_only tsclient_hooks",
                    Form::text, onlyAsSetting),
        unsupported("dartclient dartclient_module dartclient_status_code dartclient_events dartclient_parse_url "
                    "dartclient_parse_request dartclient_export_url dartclient_url_only",
                    Form::text, onlyAsSetting),
    };
}

}  // namespace howdah::host
