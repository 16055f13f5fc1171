#include "catalog/discovery.hpp"

#include "catalog/function_draft.hpp"
#include "values/to_literal.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

namespace howdah::host {
namespace {

constexpr auto trustedQuery = R"(
select r.oid from pg_roles r, pg_database db
where db.datname = current_database()
  and (r.rolsuper or r.oid = db.datdba or r.rolname = 'pg_database_owner' or r.rolname = any ($1::name[])
       or pg_has_role(r.oid, current_user, 'member')))";

constexpr auto routinesQuery = R"(
select p.oid, p.oid::regprocedure, n.nspname, p.proname, d.description, p.prokind, p.provolatile, p.proisstrict,
       p.proretset, p.prorettype, p.pronargdefaults,
       array_to_string(coalesce(p.proallargtypes, p.proargtypes::oid[]), ' '),
       array_to_string(p.proargmodes, ''), to_json(p.proargnames),
       case when p.pronargdefaults > 0 and (p.provariadic <> 0 or p.proargnames is null or '' = any (p.proargnames))
            then to_json(array(select pg_get_function_arg_default(p.oid, i)
                               from generate_series(1, coalesce(cardinality(p.proallargtypes), p.pronargs)) i)) end,
       case when p.proowner <> all ($1::oid[]) then pg_get_userbyid(p.proowner) end,
       p.prolang in (select oid from pg_language where lanname in ('c', 'internal')),
       has_function_privilege(p.oid, 'execute') and has_schema_privilege(n.oid, 'usage'),
       hashtext(concat(p.proacl, n.nspacl))
from pg_description d
join pg_proc p on p.oid = d.objoid
join pg_namespace n on n.oid = p.pronamespace
where d.classoid = 'pg_proc'::regclass and n.nspname !~ '^pg_' and n.nspname <> 'information_schema')";

enum RoutineColumn {
    oidAt,
    placeAt,
    schemaAt,
    nameAt,
    commentAt,
    kindAt,
    volatilityAt,
    strictAt,
    setAt,
    resultAt,
    defaultCountAt,
    typesAt,
    modesAt,
    namesAt,
    defaultsAt,
    untrustedOwnerAt,
    nativeAt,
    executableAt,
    grantsAt,
};

// A row's xmin changes with the row. What is built in, and temporary tables, which come and go, are left out.
constexpr auto versionQuery = R"(
with lasting as (select oid, xmin from pg_namespace where nspname !~ '^pg_(toast|temp)')
select (select sum(hashtext(setconfig::text)) from pg_db_role_setting
        where setrole in (0, (select oid from pg_roles where rolname = session_user))
          and setdatabase in (0, (select oid from pg_database where datname = current_database()))),
       (select sum(hashoidextended(oid, xmin::text::int8)) from pg_proc
        where oid >= 16384 and pronamespace in (select oid from lasting)),
       (select sum(hashoidextended(objoid, xmin::text::int8)) from pg_description where objoid >= 16384),
       (select sum(hashoidextended(oid, xmin::text::int8)) from pg_type
        where oid >= 16384 and typnamespace in (select oid from lasting)),
       (select sum(hashoidextended(attrelid, a.xmin::text::int8)) from pg_attribute a
        join pg_class c on c.oid = attrelid where attrelid >= 16384 and attnum > 0 and relpersistence <> 't'),
       (select sum(hashoidextended(oid, xmin::text::int8)) from lasting),
       (select sum(hashtext(xmin::text)) from pg_enum),
       (select sum(hashname(relname) # relnamespace::int) from pg_class where relkind = 'S' and relpersistence <> 't'),
       (select sum(hashtext(xmin::text)) from pg_cast where oid >= 16384),
       (select sum(hashtext(xmin::text)) from pg_collation where oid >= 16384),
       (select sum(hashtext(xmin::text)) from pg_operator where oid >= 16384),
       (select sum(hashtext(xmin::text)) from pg_ts_config where oid >= 16384),
       (select sum(hashtext(xmin::text)) from pg_auth_members),
       (select sum(hashtext(row(oid, rolname, rolsuper, rolinherit)::text)) from pg_roles),
       (select row(oid, datdba, shobj_description(oid, 'pg_database')) from pg_database
        where datname = current_database()))";

bool matchesAny(const std::vector<std::string>& patterns, const char* name) {
    return std::ranges::any_of(patterns, [&](const auto& pattern) { return fnmatch(pattern.c_str(), name, 0) == 0; });
}

std::vector<json::Value> listAt(const PGresult* rows, int row, int column) {
    const auto text = cell(rows, row, column);
    return text.empty() ? std::vector<json::Value>() : json::Value(text).elements();
}

PgFunction readFunction(const PGresult* rows, int row) {
    const auto text = [&](int column) { return std::string(cell(rows, row, column)); };
    PgFunction function{
        .oid = parseOid(text(oidAt)),
        .place = text(placeAt),
        .schema = text(schemaAt),
        .name = text(nameAt),
        .comment = text(commentAt),
        .grants = text(grantsAt),
        .kind = text(kindAt).front(),
        .volatility = text(volatilityAt).front(),
        .strict = text(strictAt) == "t",
        .returnsSet = text(setAt) == "t",
        .native = text(nativeAt) == "t",
        .poolMayExecute = text(executableAt) == "t",
        .resultType = parseOid(text(resultAt)),
        .defaultCount = parseCount(text(defaultCountAt)).value_or(0),
        .untrustedOwner = text(untrustedOwnerAt),
    };
    const auto modes = cell(rows, row, modesAt);
    const auto names = listAt(rows, row, namesAt);
    const auto defaults = listAt(rows, row, defaultsAt);
    for (const auto type : words(cell(rows, row, typesAt))) {
        const auto i = function.arguments.size();
        function.arguments.push_back({i < names.size() ? names[i].string() : "", parseOid(type),
                                      i < modes.size() ? modes[i] : 'i',
                                      i < defaults.size() ? defaults[i].string() : ""});
    }
    return function;
}

}  // namespace

std::set<Oid> readTrustedOwners(BlockingConnection& database, const DiscoveryFilter& filter) {
    const std::vector<Literal> named(filter.trustedOwners.begin(), filter.trustedOwners.end());
    const auto rows = database.query(trustedQuery, {arrayLiteral(named)});
    std::set<Oid> owners;
    for (int row = 0; row < PQntuples(rows.get()); ++row) owners.insert(parseOid(cell(rows.get(), row, 0)));
    return owners;
}

std::string readDatabaseComment(BlockingConnection& database) {
    // The comments that initdb writes say nothing about what is served.
    const auto row = database.query(R"(
        select nullif(shobj_description(oid, 'pg_database'), 'default administrative connection database')
        from pg_database where datname = current_database())");
    return std::string(cell(row.get(), 0, 0));
}

std::vector<Draft> discoverRoutines(BlockingConnection& database, TypeStore& types, const DiscoveryFilter& filter,
                                    const std::set<Oid>& trustedOwners) {
    const auto rows = database.query(routinesQuery, {fmt::format("{{{}}}", fmt::join(trustedOwners, ","))});

    std::vector<PgFunction> functions;
    auto used = commonTypes();
    for (int row = 0; row < PQntuples(rows.get()); ++row) {
        const char* schema = PQgetvalue(rows.get(), row, schemaAt);
        if (matchesAny(filter.excludedSchemas, schema)) continue;
        if (!filter.schemas.empty() && !matchesAny(filter.schemas, schema)) continue;
        const auto& function = functions.emplace_back(readFunction(rows.get(), row));
        used.push_back(function.resultType);
        for (const auto& argument : function.arguments) used.push_back(argument.type);
    }
    types.load(database, used);

    std::vector<Draft> drafts;
    drafts.reserve(functions.size());
    for (const auto& function : functions) drafts.push_back(draftOf(function, types));
    return drafts;
}

void SchemaVersion::read(BlockingConnection& database) {
    // While the snapshot stands still, nothing at all has committed.
    std::string snapshot(cell(database.query("select pg_current_snapshot()").get(), 0, 0));
    if (snapshot == snapshot_) return;
    const auto row = database.query(versionQuery);
    settings_ = cell(row.get(), 0, 0);
    objects_.clear();
    for (int i = 1; i < PQnfields(row.get()); ++i) objects_.append(cell(row.get(), 0, i)).push_back(' ');
    snapshot_ = std::move(snapshot);
}

}  // namespace howdah::host
