#include "tool_catalog.hpp"

#include "install.hpp"
#include "statement.hpp"

#include <howdah/text.hpp>

namespace howdah::agent {
namespace {

/// What run_tool raises past the cap.
constexpr std::string_view pastTheCap = "54H00";

ToolResult resultOfTool(Query& run) {
    const json::Value value = rowsOf(run).front().get("result");
    const auto affected = value.members().find("rows_affected");
    run.commandTag = affected ? affected->text() : "";
    run.rows = affected ? "" : std::string(value.text());
    return resultOf(run);
}

}  // namespace

Task<Failure> ToolCatalog::open(Session& session, bool& usable) const {
    // Nothing in the schema is touched before its owner is known.
    Query schema{.sql = R"(
        select n.nspowner from pg_catalog.pg_namespace n join pg_catalog.pg_class c on c.relnamespace operator(pg_catalog.=) n.oid
        where n.nspname operator(pg_catalog.=) 'howdah' and c.relname operator(pg_catalog.=) 'format')"};
    Failure failure = co_await session.query(schema);
    const auto owners = failure ? std::vector<json::Object>() : rowsOf(schema);
    if (owners.empty()) co_return failure;
    const auto owner = static_cast<Oid>(parseCount(owners.front().get("nspowner").string()).value_or(0));
    const bool trusted = co_await session.trusts(owner);
    if (!trusted) {
        log_.warn("The schema howdah does not count, as its owner is not trusted. See [database] trusted_owners.");
        co_return std::nullopt;
    }

    Query state{.sql =
                    "select version, pg_catalog.has_function_privilege('howdah.imports_are_due()', 'execute') as "
                    "member from howdah.format"};
    failure = co_await session.query(state);
    const auto states = failure ? std::vector<json::Object>() : rowsOf(state);
    usable = !states.empty() && states.front().get("version").text() == std::to_string(catalogFormat);
    if (!failure && !usable)
        log_.warn("The tool catalog has another format than this release reads. Run howdah install-catalog.");
    if (!usable || states.front().get("member").text() != "true") co_return failure;

    Query due{.sql = "select 1 where howdah.imports_are_due()"};
    failure = co_await session.query(due);
    if (!failure && !rowsOf(due).empty()) co_await imports_.fetchDue(session);
    co_return failure;
}

Task<Failure> ToolCatalog::list(Session& session, std::vector<ToolDefinition>& tools) const {
    bool usable = false;
    Failure failure = co_await open(session, usable);
    if (failure || !usable) co_return failure;
    Query entries{.sql = "select name, description, input_schema from howdah.get_mcp_tools()"};
    failure = co_await session.query(entries);
    if (failure) co_return failure;

    // The hints are an extra, which a login with EXECUTE on the list alone does without.
    Query hints{.sql = "select name, read_only from howdah.tools"};
    const bool hinted = !(co_await session.query(hints));
    TextMap<bool> readOnly;
    for (const auto& row : hinted ? rowsOf(hints) : std::vector<json::Object>()) {
        readOnly.emplace(row.get("name").string(), row.get("read_only").text() == "true");
    }
    for (const auto& row : rowsOf(entries)) {
        auto name = row.get("name").string();
        const bool onlyReads = readOnly[name];
        tools.push_back(
            {std::move(name), row.get("description").string(), std::string(row.get("input_schema").text()), onlyReads});
    }
    co_return std::nullopt;
}

Task<ToolResult> ToolCatalog::call(Session& session, const ToolRequest& request) const {
    ToolResult result;
    bool usable = false;
    if (isWord(request.name, "_.-")) result.failure = co_await open(session, usable);
    if (result.failure || !usable) co_return result;
    Query find{.sql = "select read_only, import from howdah.find_tool($1)"};
    find.values.emplace_back(request.name);
    result.failure = co_await session.query(find);
    if (result.failure) co_return result;
    const auto tool = rowsOf(find).front();
    if (tool.get("read_only").is(json::Kind::null)) co_return result;
    if (const auto import = tool.string("import")) co_return co_await imports_.call(session, *import, request);

    // run_tool counts the result and stops at the cap. Here it arrives as jsonb, which prints with spaces.
    const std::size_t cap = request.conduct.maxResultSize;
    Query run{
        .sql =
            "select howdah.run_tool($1, $2) as result from pg_catalog.set_config('request.max_result_size', $3, true)",
        .transaction = tool.get("read_only").text() == "true" ? Transaction::readOnly : Transaction::readWrite,
        .conduct = request.conduct};
    run.conduct.maxResultSize = 2 * cap;
    run.values = {std::string(request.name), std::string(request.arguments.text()), std::to_string(cap)};
    result.failure = co_await session.query(run);
    if (!result.failure) co_return resultOfTool(run);
    if (result.failure->sqlState == pastTheCap) result.failure = resultTooLarge(cap);
    // A place in the statement above would tell the caller nothing.
    result.failure->position = 0;
    co_return result;
}

}  // namespace howdah::agent
