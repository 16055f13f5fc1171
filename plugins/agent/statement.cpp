#include "statement.hpp"

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah::agent {

std::string firstWord(std::string_view sql) {
    for (std::size_t depth = 0; !sql.empty();) {
        std::size_t skipped = 1;
        if (sql.starts_with("/*") || (depth > 0 && sql.starts_with("*/"))) {
            depth = sql.front() == '/' ? depth + 1 : depth - 1;
            skipped = 2;
        } else if (depth == 0 && sql.starts_with("--")) {
            skipped = std::min(sql.find_first_of("\r\n"), sql.size());
        } else if (depth == 0 && sql.front() != ';' && whitespace.find(sql.front()) == std::string_view::npos) {
            break;
        }
        sql.remove_prefix(skipped);
    }
    return lower({sql.begin(), std::find_if_not(sql.begin(), sql.end(), isLetter)});
}

ToolResult resultOf(const Query& query) {
    ToolResult result{ToolResult::Kind::structured};
    json::Writer out(result.body);
    out.beginObject();
    const auto count = query.commandTag.substr(query.commandTag.rfind(' ') + 1);
    if (!query.rows.empty()) {
        out.key("items").raw(query.rows);
    } else if (parseCount(count)) {
        out.key("rows_affected").raw(count);
    } else {
        out.key("command").string(query.commandTag);
    }
    if (!query.notices.empty()) {
        out.key("notices").beginArray();
        for (const auto& notice : query.notices) {
            out.beginObject().key("severity").string(notice.severity).key("message").string(notice.text);
            out.optional("detail", notice.detail).optional("hint", notice.hint).endObject();
        }
        out.endArray();
    }
    out.endObject();
    return result;
}

std::vector<json::Object> rowsOf(const Query& query) {
    std::vector<json::Object> rows;
    if (query.rows.empty()) return rows;
    for (const auto& row : json::Value(query.rows).elements()) rows.push_back(row.members());
    return rows;
}

}  // namespace howdah::agent
