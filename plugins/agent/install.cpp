#include "install.hpp"

#include <howdah/text.hpp>

#include <array>
#include <iostream>

namespace howdah::agent {
namespace {

/// Each takes the catalog from the format before it. A released one never changes.
constexpr std::array<const char*, catalogFormat> migrations{
#include "catalog.sql.inc"
};

constexpr const char* grants =
#include "grants.sql.inc"
    ;

int refuse(const std::string& why) {
    std::cerr << "howdah: " << why << '\n';
    return 1;
}

}  // namespace

int installCatalog(Database& database) {
    database.run("begin; select pg_advisory_xact_lock(hashtext('howdah install-catalog'))");
    const auto owner = database.run("select nspowner from pg_namespace where nspname = 'howdah'");
    if (owner && !database.trusts(static_cast<Oid>(parseCount(*owner).value_or(0)))) {
        return refuse(
            "There is a schema howdah whose owner is not trusted. Drop it, or add its owner to [database] "
            "trusted_owners.");
    }
    if (!database.run("select to_regrole('howdah_users')") &&
        database.run("select rolsuper or rolcreaterole from pg_roles where rolname = current_user") != "t") {
        return refuse(
            "This role cannot create the role howdah_users. Run the command as one with CREATEROLE, or have such a "
            "role run: create role howdah_users");
    }

    const bool installed = database.run("select to_regclass('howdah.format')").has_value();
    const auto found = installed ? parseCount(database.run("select version from howdah.format").value_or("")) : 0;
    if (!found || *found > migrations.size()) return refuse("The catalog is from a later release. Upgrade Howdah.");
    for (auto format = *found; format < migrations.size(); ++format) database.run(migrations[format]);
    const auto granted = database.run("select proacl from pg_proc where oid = 'howdah.check_server'::regproc");
    if (*found == 0 || !granted) database.run(grants);
    database.run("commit");
    std::cout << "The tool catalog is " << (*found < migrations.size() ? "now" : "already") << " at format "
              << catalogFormat << ".\n";
    return 0;
}

}  // namespace howdah::agent
