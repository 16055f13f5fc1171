// Statements that are not routines. PostgreSQL describes one first, and from there it is a call like any other.
#include "call/session.hpp"

#include <howdah/text.hpp>
#include "catalog/finishing.hpp"
#include "errors/errors.hpp"

namespace howdah::host {
namespace {

/// Hands each whole result to a function.
class Reader final : public RowSink {
public:
    explicit Reader(std::function<void(const PGresult*)> read) : read_(std::move(read)) {}

    bool take(std::size_t /*step*/, PGresult* result, bool /*last*/) override {
        read_(result);
        return true;
    }
    bool restart() override { return true; }

private:
    std::function<void(const PGresult*)> read_;
};

/// A statement's author chose its columns' names, so they stay as they are.
Result resultOf(const Descriptions::Shape& shape, const TypeStore& types) {
    Result result{.row = shape.columnNames.empty() ? Result::Row::none : Result::Row::object, .set = true};
    auto type = shape.types.end() - static_cast<std::ptrdiff_t>(shape.columnNames.size());
    for (const auto& name : shape.columnNames)
        result.columns.push_back({name, name == "?column?" ? "" : name, types.get(*type++)});
    shapeColumns(result, true);
    return result;
}

}  // namespace

Task<> CallSession::runFor(const Query& query, Job& job) {
    follow(query.conduct, job);
    return query.asServer ? identity_.runAsServer(job) : identity_.run(job);
}

Task<Ending> CallSession::describe(const Query& query, Clock::time_point deadline, TypeStore& types, Result& result) {
    static const Statement typesStatement(TypeStore::query);
    const Statement statement(query.sql, {}, false);
    Descriptions::Shape shape;
    Reader shapeReader([&](const PGresult* description) { shape = shapeOf(description); });
    Job describing(shapeReader, deadline);
    describing.describeOnly = true;
    describing.steps.push_back({&statement});
    co_await runFor(query, describing);
    if (describing.ending.kind != Ending::Kind::done) co_return describing.ending;
    if (shape.types.size() != shape.columnNames.size() + query.values.size()) {
        Ending ending{Ending::Kind::failed};
        ending.error.sqlState = "22023";
        ending.error.text =
            "The statement has a parameter such as $1, and no value for it. Write the value in its place.";
        co_return ending;
    }

    Reader typeReader([&](const PGresult* rows) { types.absorb(rows); });
    types.want(shape.types);
    while (const auto missing = types.nextQuestion()) {
        Job reading(typeReader, deadline);
        reading.settings = {"search_path", "pg_catalog, pg_temp"};
        reading.steps.push_back({&typesStatement, {missing->c_str()}});
        co_await runFor(query, reading);
        if (reading.ending.kind != Ending::Kind::done) co_return reading.ending;
    }
    result = resultOf(shape, types);
    co_return Ending();
}

Task<Failure> CallSession::query(Query& query) {
    if (query.sql.find('\0') != std::string::npos)
        co_return Error{.status = 400, .cause = "The statement holds a NUL character."};
    const bool ownLogin = caller().kind == Caller::Kind::databaseLogin;
    if (!query.asServer && !ownLogin) co_return challenge();
    if (!query.asServer) {
        if (Failure failure = co_await identity_.openOwnConnection()) co_return failure;
    }
    const Disclosure disclosure{.place = "A statement", .ownLogin = !query.asServer, .sensitive = query.asServer};
    const auto deadline = Clock::now() + snapshot_.timeout;

    TypeStore types(snapshot_.types.bigNumbersAsStrings(), TypeStore::Names::sql, &snapshot_.types);
    Routine routine{.steps = {{.sql = query.sql, .declared = true}}, .transaction = query.transaction};
    const Ending described = co_await describe(query, deadline, types, routine.steps.front().result);
    if (described.kind != Ending::Kind::done) co_return errorFor(described, disclosure);

    for (std::size_t i = 0; i < query.values.size(); ++i) routine.steps.front().parameters.push_back(i);
    const Plan plan(routine, std::nullopt, {});
    routine.plan = &plan;
    query.rows.clear();
    Call call(routine, query.rows);
    call.conduct = query.conduct;
    call.values.assign(query.values.begin(), query.values.end());
    ResultWriter writer(call);
    Plan::Storage storage;
    Job job(writer, deadline);
    // Outside a transaction block, a statement could commit and then open one that writes.
    job.transaction = !query.asServer && identity_.readsOnly() ? Transaction::readOnly : query.transaction;
    job.steps = plan.commands(call.values, storage);
    co_await runFor(query, job);

    co_await writer.tellListener();
    query.commandTag = writer.commandTag();
    query.notices = writer.takeNotices();
    if (job.ending.kind == Ending::Kind::done) {
        if (isUtf8(query.rows)) co_return std::nullopt;
        Error garbled{.status = 400, .cause = "The rows are not UTF-8.", .fix = "Leave client_encoding as it is."};
        noteEffect(garbled, job.ending.effect);
        co_return garbled;
    }

    const Trace::Scope scope(visit_.trace);
    Failure failure = writer.explainRefusal(job.ending);
    if (!failure) failure = errorFor(job.ending, disclosure);
    for (const auto& notice : query.notices) failure->warnings.push_back(notice.text);
    co_return failure;
}

Task<bool> CallSession::trusts(Oid owner) {
    if (snapshot_.trustedOwners.contains(owner)) co_return true;
    co_await services_.watcher.catchUp();
    co_return services_.watcher.current()->trustedOwners.contains(owner);
}

}  // namespace howdah::host
