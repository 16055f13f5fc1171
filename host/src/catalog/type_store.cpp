#include "catalog/type_store.hpp"

#include <howdah/json.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace howdah::host {

const char* const TypeStore::query = R"(
select t.oid, format_type(t.oid, -1), t.typtype, t.typcategory, t.typdelim, t.typbasetype,
       case when t.typlen = -1 and t.typtype <> 'd' then t.typelem else 0 end,
       t.oid >= 16384 and exists (select from pg_cast
                                  where castsource = t.oid and casttarget = 'json'::regtype and castmethod = 'f'),
       (select json_agg(enumlabel order by enumsortorder) from pg_enum where enumtypid = t.oid),
       (select json_object_agg(attname, atttypid order by attnum) from pg_attribute
        where attrelid = t.typrelid and attnum > 0 and not attisdropped),
       t.typrelid
from pg_type t
where t.oid = any ($1::oid[]))";

namespace {

using Kind = Type::Kind;

enum TypeColumn {
    oidAt,
    nameAt,
    typtypeAt,
    categoryAt,
    delimiterAt,
    baseAt,
    elementAt,
    castAt,
    labelsAt,
    fieldsAt,
    relationAt
};

/// The built-in types that JSON treats in a way of their own. Their oids are the same in every release.
std::optional<Kind> builtInKind(Oid oid) {
    static const std::unordered_map<Oid, Kind> kinds{
        {16, Kind::boolean},    {17, Kind::bytes},         {20, Kind::integer},   {21, Kind::integer},
        {23, Kind::integer},    {114, Kind::json},         {700, Kind::decimal},  {701, Kind::decimal},
        {790, Kind::quantity},  {1082, Kind::date},        {1083, Kind::time},    {1114, Kind::timestamp},
        {1186, Kind::quantity}, {1184, Kind::timestampTz}, {1700, Kind::decimal}, {2249, Kind::record},
        {2275, Kind::text},     {2278, Kind::nothing},     {2950, Kind::uuid},    {3802, Kind::json},
    };
    const auto kind = kinds.find(oid);
    return kind == kinds.end() ? std::nullopt : std::optional(kind->second);
}

Kind kindOf(Oid oid, char typtype, char category, bool hasElements) {
    if (const auto kind = builtInKind(oid)) return *kind;
    if (hasElements) return Kind::array;
    if (typtype == 'c') return Kind::composite;
    if (typtype == 'e') return Kind::enumeration;
    if (typtype == 'p') return Kind::unusable;
    return category == 'S' ? Kind::text : Kind::other;
}

json::Value jsonAt(const PGresult* rows, int row, int column) {
    const auto text = cell(rows, row, column);
    return text.empty() ? json::Value() : json::Value(text);
}

}  // namespace

Oid parseOid(std::string_view text) {
    return static_cast<Oid>(parseCount(text).value_or(0));
}

std::vector<Oid> commonTypes() {
    return {16,   17,   19,   20,   21,   23,   25,   26,   114,  700,  701,  1007,
            1009, 1042, 1043, 1082, 1083, 1114, 1184, 1186, 1700, 2278, 2950, 3802};
}

void TypeStore::load(BlockingConnection& database, const std::vector<Oid>& oids) {
    want(oids);
    while (const auto question = nextQuestion()) absorb(database.query(query, {*question}).get());
}

std::optional<std::string> TypeStore::nextQuestion() {
    auto oids = std::exchange(wanted_, {});
    // A type that has just been dropped keeps this placeholder until the next load.
    std::erase_if(oids, [&](Oid oid) {
        return oid == 0 || !types_.emplace(oid, Type{oid, oid, "text"}).second || borrow(oid);
    });
    if (!oids.empty()) return fmt::format("{{{}}}", fmt::join(oids, ","));
    while (!unlinked_.empty()) link(unlinked_.begin()->first);
    return std::nullopt;
}

bool TypeStore::borrow(Oid oid) {
    if (known_ == nullptr || !known_->types_.contains(oid)) return false;
    const Type* innermost = known_->get(oid);
    while (innermost->element != nullptr) innermost = innermost->element;
    if (innermost->kind == Kind::composite) return false;
    types_[oid] = *known_->get(oid);
    return true;
}

void TypeStore::absorb(const PGresult* rows) {
    for (int row = 0; row < PQntuples(rows); ++row) {
        const Links& links = unlinked_[parseOid(cell(rows, row, oidAt))] = read(rows, row);
        want({links.base, links.element});
        want(links.fields);
    }
}

TypeStore::Links TypeStore::read(const PGresult* rows, int row) {
    const auto text = [&](int column) { return cell(rows, row, column); };
    Links links{parseOid(text(baseAt)), parseOid(text(elementAt))};
    Type& type = types_.at(parseOid(text(oidAt)));
    type.sqlName = text(nameAt);
    type.kind = kindOf(type.oid, text(typtypeAt).front(), text(categoryAt).front(), links.element != 0);
    type.quoted = bigNumbersAsStrings_ && (type.oid == oids::bigint || type.oid == oids::numeric);
    type.castsToJson = text(castAt) == "t" && type.kind != Kind::array && type.kind != Kind::composite;
    type.pairs = type.sqlName.ends_with(".hstore");
    type.relation = parseOid(text(relationAt));
    type.fields.clear();
    type.delimiter = text(delimiterAt).front();
    for (const auto& label : jsonAt(rows, row, labelsAt).elements()) type.labels.push_back(label.string());

    const auto fields = jsonAt(rows, row, fieldsAt).members();
    TextMap<int> uses;
    for (const auto& field : fields) ++uses[camelCase(field.key)];
    for (const auto& field : fields) {
        // Fields that differ only in their underscores keep them.
        auto name = camelCase(field.key);
        type.fields.push_back({field.key, names_ == Names::camelCase && uses[name] == 1 ? name : field.key});
        links.fields.push_back(parseOid(field.value.string()));
    }
    return links;
}

void TypeStore::link(Oid oid) {
    const auto node = unlinked_.extract(oid);
    if (!node) return;
    const Links& links = node.mapped();
    Type& type = types_.at(oid);
    const auto part = [&](Oid partOid) {
        link(partOid);
        type.castsToJson = type.castsToJson || get(partOid)->castsToJson;
        return get(partOid);
    };
    if (links.base != 0) {
        auto name = std::move(type.sqlName);
        type = *part(links.base);
        type.oid = oid;
        type.sqlName = std::move(name);
    }
    if (links.element != 0) type.element = part(links.element);
    for (std::size_t i = 0; i < links.fields.size(); ++i) type.fields[i].type = part(links.fields[i]);
}

}  // namespace howdah::host
