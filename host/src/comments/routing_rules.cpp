#include "comments/rule.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::host {
namespace {

using Form = Keyword::Form;

bool isVerb(std::string_view word) {
    return isOneOf(word, "get post put patch delete query");
}

std::string asPath(std::string_view path) {
    return (path.starts_with('/') ? "" : "/") + std::string(path);
}

bool isHttpLine(std::string_view text) {
    const auto parts = words(text);
    if (parts.size() == 1) return isVerb(parts[0]) || parts[0].starts_with('/');
    // A wrong verb before a path is let through, to be refused by name.
    return parts.empty() || (parts.size() == 2 && (isVerb(parts[0]) || parts[1].starts_with('/')));
}

bool isBareHttpLine(const Routine& /*routine*/, std::string_view text) {
    const auto parts = words(text);
    if (parts.size() < 2) return true;
    if (!isVerb(parts[0])) return parts[0] == upper(parts[0]);
    return parts[1].find('/') != std::string_view::npos || isWord(parts[1], "_-{}");
}

void applyHttp(const Use& use) {
    use.draft.http = true;
    auto parts = words(use.line.text);
    if (!parts.empty() && (isVerb(parts.front()) || parts.size() == 2)) {
        if (!isVerb(parts.front())) {
            use.refuse("\"" + std::string(parts.front()) + "\" is not a verb that Howdah serves.",
                       "Use GET, POST, PUT, PATCH, DELETE or QUERY. A GET route answers HEAD too.");
        }
        use.routine.endpoint.verb = upper(parts.front());
        parts.erase(parts.begin());
    }
    if (!parts.empty()) use.routine.endpoint.path = asPath(parts.front());
}

void applyConnection(const Use& use) {
    const auto named = use.defaults.connections.find(lower(use.line.text));
    if (named == use.defaults.connections.end())
        use.refuse("There is no connection " + use.line.text + ".", "Give it a URL under [connections].");
    use.draft.policy.database = named->second;
}

bool areTags(std::string_view text) {
    return std::ranges::all_of(words(text),
                               [](auto tag) { return isOneOf(tag, "function procedure volatile stable immutable"); });
}

Rule switchRule(std::string name, bool disables) {
    const auto apply = [disables](const Use& use) {
        const auto tags = words(use.line.text);
        const auto has = [&](auto tag) { return std::ranges::count(use.draft.tags, lower(tag)) > 0; };
        if (tags.empty() || std::ranges::any_of(tags, has)) use.draft.disabled = disables;
    };
    const auto example = "@" + name + ", or @" + name + " volatile";
    return {.keyword = {{std::move(name)}, Form::optionalText, example},
            .apply = apply,
            .accepts = areTags,
            .guards = disables};
}

}  // namespace

std::vector<Rule> routingRules() {
    return {
        {.keyword = {.names = {"http"}, .form = Form::optionalText, .example = "HTTP GET /orders/{id}"},
         .apply = applyHttp,
         .accepts = isHttpLine,
         .acceptsBare = isBareHttpLine},
        {.keyword = {{"path"}, Form::word, "@path /orders/{id}"},
         .apply = [](const Use& use) { use.routine.endpoint.path = asPath(use.line.text); },
         .acceptsBare = [](const Routine&, std::string_view text) { return text.find('/') != std::string_view::npos; }},
        {.keyword = {{"internal", "internal_only"}, Form::flag, "@internal"},
         .apply = [](const Use& use) { use.draft.internal = true; },
         .guards = true},
        {.keyword = {{"connection", "connection_name"}, Form::word, "@connection reports"},
         .apply = applyConnection,
         .setting = true},
        {.keyword = {{"replica"}, Form::flag, "@replica", true},
         .apply = [](const Use& use) { use.draft.policy.replica = true; }},
        switchRule("disabled", true),
        switchRule("enabled", false),
        // The reader itself follows these lines.
        {.keyword = {{"for", "tags", "tag"}, Form::words, "@for stable, immutable"}, .accepts = areTags},
    };
}

}  // namespace howdah::host
