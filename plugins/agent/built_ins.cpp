#include "built_ins.hpp"

#include "statement.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace howdah::agent {
namespace {

ToolResult refused(std::string cause, std::string fix) {
    return {.failure = Error{.status = 400, .cause = std::move(cause), .fix = std::move(fix)}};
}

Task<ToolResult> runStatement(Session& session, Query& query) {
    if (isOneOf(firstWord(query.sql), "begin start commit end rollback abort savepoint release prepare")) {
        co_return refused("Each call is a session and a transaction of its own, so this statement has no place in one.",
                          "To make several changes together, put them in one DO block.");
    }
    Failure failure = co_await session.query(query);
    // PostgreSQL has refused it a transaction block, before running any of it.
    if (failure && failure->sqlState == "25001" && query.transaction == Transaction::readWrite) {
        query.transaction = Transaction::own;
        failure = co_await session.query(query);
    }
    ToolResult result = resultOf(query);
    result.failure = std::move(failure);
    co_return result;
}

Task<ToolResult> executeSql(Session& session, std::string text, Conduct conduct) {
    // Inside a transaction, a write whose result is refused can still be rolled back.
    const bool mayCommit = isOneOf(firstWord(text), "call do vacuum");
    Query query{.sql = std::move(text),
                .transaction = mayCommit ? Transaction::own : Transaction::readWrite,
                .conduct = std::move(conduct)};
    co_return co_await runStatement(session, query);
}

Task<ToolResult> querySql(Session& session, std::string text, Conduct conduct) {
    Query query{.sql = std::move(text), .conduct = std::move(conduct)};
    co_return co_await runStatement(session, query);
}

Task<ToolResult> describeSchema(Session& session, std::string filter, Conduct conduct) {
    Query query{.sql =
#include "describe_schema.sql.inc"
                    , .conduct = std::move(conduct)};
    query.values.emplace_back(std::move(filter));
    ToolResult result{ToolResult::Kind::text};
    result.failure = co_await session.query(query);
    if (!result.failure) result.body = rowsOf(query).front().get("description").string();
    co_return result;
}

constexpr std::array<BuiltIn, 3> tools{{
    {"execute_sql",
     "Run one SQL statement in PostgreSQL as yourself, and commit it. Gives its rows, or the number affected. "
     "For reads, use query_sql.",
     "sql", "One statement.", true, false, executeSql},
    {"query_sql", "Run one read-only SQL statement in PostgreSQL as yourself, and give its rows.", "sql",
     "One statement, such as SELECT or EXPLAIN.", true, true, querySql},
    {"describe_schema", "List the tables and views that you can use, with their columns, keys and comments.", "filter",
     "Part of schema.table, in which * stands for anything. Leave it out for all.", false, true, describeSchema},
}};

}  // namespace

std::span<const BuiltIn> builtIns() {
    return tools;
}

ToolDefinition BuiltIn::definition() const {
    ToolDefinition tool{std::string(name), std::string(description), {}, readOnly};
    json::Writer out(tool.inputSchema);
    out.beginObject().key("type").string("object").key("properties").beginObject().key(argument).beginObject();
    out.key("type").string("string").key("description").string(argumentDescription).endObject().endObject();
    if (required) out.key("required").strings(std::array{argument});
    out.endObject();
    return tool;
}

Task<ToolResult> BuiltIn::call(Session& session, const ToolRequest& request) const {
    const auto given = request.arguments.members();
    const auto text = given.string(argument);
    const auto fix = fmt::format("{} takes one string, \"{}\".", name, argument);
    for (const auto& member : given) {
        if (member.key != argument)
            co_return refused(fmt::format("Parameter \"{}\" is unknown.", excerpt(member.key)), fix);
    }
    const bool absent = given.get(argument).is(json::Kind::null);
    if (given.size() > 1 || (absent && required) || (!absent && (!text || text->find('\0') != std::string::npos))) {
        co_return refused(fmt::format("Parameter \"{}\" must be given once, as a string without NUL.", argument), fix);
    }
    co_return co_await run(session, text.value_or(""), request.conduct);
}

}  // namespace howdah::agent
