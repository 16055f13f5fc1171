#include "options.hpp"

#include <howdah/report.hpp>
#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::typescript {
namespace {

bool saysOn(const Annotation& line) {
    if (isOneOf(line.text, "true on enabled enable 1")) return true;
    if (isOneOf(line.text, "false off disabled disable 0")) return false;
    throw Fault("@" + line.name + " is neither on nor off.", "Write it as in: @" + line.name + " = on.", line.line);
}

bool isOn(const Routine& routine, std::string_view keyword, bool fallback) {
    const Annotation* line = routine.annotation(keyword);
    return line == nullptr ? fallback : saysOn(*line);
}

}  // namespace

std::vector<Keyword> keywords() {
    std::vector<Keyword> all{{{"tsclient_module"}, Keyword::Form::word, "@tsclient_module = orders"}};
    // The last is about TanStack Query, for which a client without dependencies has nothing to leave out.
    for (const std::string_view suffix :
         {"", "_status_code", "_events", "_parse_url", "_parse_request", "_export_url", "_url_only", "_hooks"}) {
        const auto name = "tsclient" + std::string(suffix);
        all.push_back({.names = {name}, .form = Keyword::Form::word, .example = "@" + name + " = on", .check = saysOn});
    }
    return all;
}

Options::Options(const Routine& routine)
    : included(isOn(routine, "tsclient", true)),
      statusCode(isOn(routine, "tsclient_status_code", false)),
      events(isOn(routine, "tsclient_events", true)),
      parseUrl(isOn(routine, "tsclient_parse_url", false)),
      parseRequest(isOn(routine, "tsclient_parse_request", false)),
      urlOnly(isOn(routine, "tsclient_url_only", false)),
      exportUrl(urlOnly || isOn(routine, "tsclient_export_url", false)) {
    if (const Annotation* line = routine.annotation("tsclient_module")) module = line->text;
}

}  // namespace howdah::typescript
