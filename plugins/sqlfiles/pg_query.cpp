#include "pg_query.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <pg_query.h>
#include <pg_query/pg_query.pb-c.h>

#include <memory>

namespace howdah::sqlfiles {
namespace {

template <typename Result, void (*release)(Result)>
struct Owned : Result {
    explicit Owned(Result result) : Result(result) {}
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { release(*this); }
};

struct FreeTokens {
    void operator()(PgQuery__ScanResult* tokens) const { pg_query__scan_result__free_unpacked(tokens, nullptr); }
};

void note(const json::Member& node, Traits& traits, bool top) {
    const bool inserts = node.key == "InsertStmt";
    const bool updates = node.key == "UpdateStmt" || node.key == "MergeStmt";
    const bool deletes = node.key == "DeleteStmt";
    traits.inserts = traits.inserts || inserts;
    traits.updates = traits.updates || updates;
    traits.deletes = traits.deletes || deletes;
    traits.writesInWith = traits.writesInWith || (!top && (inserts || updates || deletes));
    traits.locksOrCreates = traits.locksOrCreates || node.key == "lockingClause" || node.key == "intoClause";
    if (node.key == "action" && node.value.text() == R"("ONCONFLICT_UPDATE")") traits.updates = true;
    if (node.key == "funcname") {
        const auto name = node.value.elements().back().members().get("String").members().get("sval");
        traits.functions.push_back(name.string());
    }
}

void walk(json::Value value, Traits& traits, bool top) {
    for (const auto& element : value.elements()) walk(element, traits, false);
    for (const auto& member : value.members()) {
        note(member, traits, top);
        walk(member.value, traits, false);
    }
}

/// Errs towards writing, and takes every word before a bracket for a function.
Traits traitsByWords(const std::string& statement) {
    std::vector<std::string> said;
    for (const Token& token : scan(statement)) {
        if (!token.comment) said.push_back(statement.substr(token.begin, token.end - token.begin));
    }
    Traits traits;
    for (std::size_t i = 0; i < said.size(); ++i) {
        const auto word = lower(said[i]);
        const bool locks = i > 0 && isOneOf(said[i - 1], "for key") && isOneOf(word, "update share");
        traits.inserts = traits.inserts || word == "insert";
        traits.updates = traits.updates || (!locks && (word == "update" || word == "merge"));
        traits.deletes = traits.deletes || word == "delete";
        traits.locksOrCreates = traits.locksOrCreates || locks || word == "into";
        if (i + 1 < said.size() && said[i + 1] == "(")
            traits.functions.emplace_back(word.starts_with('"') ? trim(said[i], "\"") : word);
    }
    static const TextMap<std::string> types{
        {"select", "SelectStmt"}, {"with", "SelectStmt"},   {"values", "SelectStmt"}, {"(", "SelectStmt"},
        {"insert", "InsertStmt"}, {"update", "UpdateStmt"}, {"delete", "DeleteStmt"}, {"merge", "MergeStmt"}};
    const auto type = said.empty() ? types.end() : types.find(lower(said.front()));
    if (type == types.end()) return {};
    traits.type = type->second;
    traits.writesInWith = traits.type == "SelectStmt" && (traits.inserts || traits.updates || traits.deletes);
    return traits;
}

}  // namespace

std::vector<Token> scan(const std::string& sql) {
    const Owned<PgQueryScanResult, pg_query_free_scan_result> result(pg_query_scan(sql.c_str()));
    if (result.error != nullptr) throw ScanError(result.error->message, result.error->cursorpos);
    const std::unique_ptr<PgQuery__ScanResult, FreeTokens> unpacked(pg_query__scan_result__unpack(
        nullptr, result.pbuf.len, reinterpret_cast<const std::uint8_t*>(result.pbuf.data)));

    std::vector<Token> tokens;
    for (std::size_t i = 0; i < unpacked->n_tokens; ++i) {
        const auto& token = *unpacked->tokens[i];
        const auto begin = static_cast<std::size_t>(token.start);
        // The scanner misreports where a few kinds of quoted token end, but never where the next one begins.
        const auto next =
            i + 1 < unpacked->n_tokens ? static_cast<std::size_t>(unpacked->tokens[i + 1]->start) : sql.size();
        tokens.push_back({token.token == PG_QUERY__TOKEN__SQL_COMMENT || token.token == PG_QUERY__TOKEN__C_COMMENT,
                          begin, sql.find_last_not_of(" \t\r\n\f", next - 1) + 1,
                          token.keyword_kind == PG_QUERY__KEYWORD_KIND__RESERVED_KEYWORD});
    }
    return tokens;
}

Traits traitsOf(const std::string& statement) {
    // The parser recurses for each term of an expression, and has no limit of its own.
    constexpr std::size_t longestParsed = 32768;
    if (statement.size() > longestParsed) return traitsByWords(statement);
    const Owned<PgQueryParseResult, pg_query_free_parse_result> result(pg_query_parse(statement.c_str()));
    Traits traits;
    const auto tree = result.error == nullptr ? json::parse(result.parse_tree).value : std::nullopt;
    // Its grammar is that of PostgreSQL 15, and its tree can be deeper than JSON may be.
    if (!tree) return traitsByWords(statement);
    const auto root = tree->members().get("stmts").elements().front().members().get("stmt");
    traits.type = root.members().front().key;
    walk(root, traits, true);
    return traits;
}

}  // namespace howdah::sqlfiles
