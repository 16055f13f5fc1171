#include "tool_catalog.hpp"

#include "install.hpp"
#include "statement.hpp"

#include <howdah/text.hpp>

namespace howdah::agent {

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

    Query format{.sql = "select version from howdah.format"};
    failure = co_await session.query(format);
    const auto formats = failure ? std::vector<json::Object>() : rowsOf(format);
    usable = !formats.empty() && formats.front().get("version").text() == std::to_string(catalogFormat);
    if (!failure && !usable)
        log_.warn("The tool catalog has another format than this release reads. Run howdah install-catalog.");
    co_return failure;
}

Task<Failure> ToolCatalog::list(Session& session, std::vector<ToolDefinition>& tools) const {
    bool usable = false;
    Failure failure = co_await open(session, usable);
    if (failure || !usable) co_return failure;
    co_await imports_.catchUp(session);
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
    Query bind{.sql = "select * from howdah.bind_tool($1, $2)"};
    bind.values = {std::string(request.name), std::string(request.arguments.text())};
    result.failure = co_await session.query(bind);
    if (!result.failure && rowsOf(bind).empty()) {
        co_await imports_.catchUp(session);
        result.failure = co_await session.query(bind);
    }
    if (!result.failure && !rowsOf(bind).empty()) result = co_await run(session, rowsOf(bind).front(), request);
    // A place in a statement that is not the caller's would tell them nothing.
    if (result.failure) result.failure->position = 0;
    co_return result;
}

Task<ToolResult> ToolCatalog::run(Session& session, json::Object tool, const ToolRequest& request) const {
    if (const auto import = tool.string("import")) co_return co_await imports_.call(session, *import, request);
    Query query{.sql = tool.get("statement").string(),
                .transaction = tool.get("read_only").text() == "true" ? Transaction::readOnly : Transaction::readWrite,
                .conduct = request.conduct};
    if (auto literals = tool.string("literals")) query.values.push_back(std::move(literals));
    Failure failure = co_await session.query(query);
    ToolResult result = resultOf(query);
    result.failure = std::move(failure);
    co_return result;
}

}  // namespace howdah::agent
