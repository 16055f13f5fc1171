#include "imports.hpp"

#include "remote.hpp"
#include "statement.hpp"

#include <howdah/async.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace howdah::agent {
namespace {

/// A client is waiting for its own list meanwhile.
constexpr std::chrono::microseconds listTimeout = std::chrono::seconds(5);
constexpr std::size_t largestList = std::size_t{4} << 20U;
constexpr std::size_t envelopeSize = 65536;

/// The size of a result's JSON, counted once even where its text repeats its structure.
std::size_t sizeOf(const json::Object& result) {
    const auto structured = result.find("structuredContent");
    if (!structured) return result.get("content").text().size();
    const auto repeated = json::canonical(*structured);
    std::size_t size = structured->text().size();
    bool repeats = false;
    for (const auto& block : result.get("content").elements()) {
        const auto text = block.members().string("text").value_or("");
        const auto parsed = json::parse(text).value;
        const bool isCopy = parsed && json::canonical(*parsed) == repeated && !std::exchange(repeats, true);
        if (!isCopy) size += block.text().size();
    }
    return size;
}

}  // namespace

Imports::Imports(Settings& settings, Log& log)
    : variables_(settings.list("agent.header_variables")),
      timeout_(settings.duration("agent.import_timeout", std::chrono::seconds(30))),
      log_(log) {}

Fetch Imports::addressOf(const json::Object& row, std::chrono::microseconds timeout, std::size_t maxSize) const {
    Fetch address{
        .url = row.get("url").string(), .deadline = std::chrono::steady_clock::now() + timeout, .maxSize = maxSize};
    for (const auto& header : row.get("headers").members())
        address.headers.push_back({header.key, header.value.string()});
    for (const auto& header : row.get("headers_env").members()) {
        const auto variable = header.value.string();
        const char* value = std::ranges::count(variables_, variable) > 0 ? std::getenv(variable.c_str()) : nullptr;
        if (value == nullptr) throw FetchError(excerpt(variable) + " is not set, or not in [agent] header_variables");
        address.headers.push_back({header.key, value});
    }
    return address;
}

Task<> Imports::catchUp(Session& session) const {
    for (bool fetched = false;;) {
        Query backlog{.sql = "select * from howdah.import_backlog()"};
        if (co_await session.query(backlog)) co_return;
        const auto state = rowsOf(backlog).front();
        if (state.get("due").text() == "true" && !std::exchange(fetched, true)) {
            co_await fetchDue(session);
        } else if (state.get("under_way").text() == "true") {
            co_await sleepFor(std::chrono::milliseconds(50));
        } else {
            co_return;
        }
    }
}

Task<> Imports::fetchDue(Session& session) const {
    Query claim{.sql = "select * from howdah.claim_imports()", .transaction = Transaction::readWrite, .asServer = true};
    if (co_await session.query(claim)) {
        log_.warn("Imports cannot be fetched. The pool needs a role of its own, which is in howdah.server_roles.");
        co_return;
    }
    for (const auto& row : rowsOf(claim)) {
        const auto name = row.get("name").string();
        Literal tools;
        Literal problem;
        const std::function<void()> list = [&] {
            try {
                tools = Remote(addressOf(row, std::min(listTimeout, timeout_), largestList)).listTools();
            } catch (const FetchError& error) {
                problem = error.what();
            }
        };
        co_await offLoop(list);
        Query store{.sql = "select howdah.store_import($1, $2, $3, $4)",
                    .transaction = Transaction::readWrite,
                    .asServer = true};
        store.values = {name, row.get("requested").string(), tools, problem};
        if (co_await session.query(store)) {
            problem = "PostgreSQL cannot store their descriptions";
            store.values = {name, row.get("requested").string(), std::nullopt, problem};
            co_await session.query(store);
        }
        if (problem) log_.warn(fmt::format("Cannot import the tools of {}: {}.", name, *problem));
    }
}

Task<ToolResult> Imports::call(Session& session, const std::string& import, const ToolRequest& request) const {
    ToolResult result{ToolResult::Kind::relayed};
    Query permission{.sql = fmt::format("select howdah.{}()", enquote("use_" + import, '"'))};
    result.failure = co_await session.query(permission);
    Query read{.sql = "select * from howdah.read_import($1)", .asServer = true};
    read.values.emplace_back(import);
    if (!result.failure) result.failure = co_await session.query(read);
    if (result.failure) co_return result;
    const auto rows = rowsOf(read);
    if (rows.empty()) co_return ToolResult();

    const std::size_t cap = request.conduct.maxResultSize;
    const std::function<void()> relay = [&] {
        try {
            result.body = Remote(addressOf(rows.front(), timeout_, 4 * cap + envelopeSize))
                              .callTool(request.name, request.arguments);
            if (sizeOf(json::Value(result.body).members()) > cap) throw FetchTooLarge();
        } catch (const FetchTooLarge&) {
            result.failure = resultTooLarge(cap);
            result.failure->cause += " The tool has run, and any changes that it made stand.";
        } catch (const FetchError& error) {
            result.failure =
                Error{.status = 502,
                      .cause = fmt::format("The server behind the import {} failed: {}.", import, error.what()),
                      .fix = "The tool may have run all the same. Check before you repeat the call."};
        }
    };
    co_await offLoop(relay);
    co_return result;
}

}  // namespace howdah::agent
