// What an established caller may do.
#include "caller/identity.hpp"

#include "caller/challenge.hpp"
#include "errors/errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace howdah::host {
namespace {

constexpr Clock::duration queryLimit = 10s;

}  // namespace

Task<Failure> Identity::admit(const Routine& routine) {
    admitted_ = nullptr;
    const Policy& policy = routine.plan->policy();
    Failure failure;
    if (credentials_.kind != Credentials::Kind::none || policy.basic || visit_.local) {
        // Whoever signs in may well hold credentials that have run out.
        if (!policy.login)
            failure = co_await establish(policy.basic && policy.basic->hasOwnUsers() ? &*policy.basic : nullptr);
    }
    if (!failure && (!routine.access.roles.empty() || policy.needsRoles)) failure = co_await loadRoles();
    if (!failure) failure = authorize(routine);
    if (!failure) admitted_ = &routine;
    if (failure) record(routine.place, Clock::now(), failure);
    co_return failure;
}

void Identity::record(std::string_view name, Clock::time_point started, const Failure& failure) const {
    const CallRecord call{visit_.surface,
                          name,
                          caller(),
                          visit_.address,
                          visit_.trace.requestId(),
                          visit_.trace.traceId,
                          Clock::now() - started,
                          failure ? failure->status : 200,
                          failure ? failure->sqlState : std::string_view()};
    for (const auto& observer : services_.observers) observer->ended(call);
}

Failure Identity::authorize(const Routine& routine) const {
    const Policy& policy = routine.plan->policy();
    const Access& access = routine.access;
    if (visit_.origin == SitePolicy::Origin::foreign && (!routine.readOnly() || policy.login)) return crossSite();
    if (services_.databases.direct().catalogOnly() && !login_) return onlyLogins();
    if (access.anonymous) return std::nullopt;
    if (policy.basic && credentials_.kind != Credentials::Kind::basic) {
        return Error{
            .status = 401, .cause = "Sign in with HTTP Basic.", .headers = {basicChallenge(policy.basic->realm)}};
    }
    if (!caller().signedIn()) return challenge();
    if (access.roles.empty() || caller().hasAnyRole(access.roles)) return std::nullopt;

    std::string cause = "The caller has none of the roles that this call needs.";
    if (credentials_.kind != Credentials::Kind::bearer) return Error{.status = 403, .cause = cause};
    return lacksScope(cause, services_.gate.authority.settings, visit_, access.roles);
}

// These run on the caller's search path, so every name in them is qualified.

Task<Failure> Identity::loadRoles() {
    static const Statement memberships(
        "select rolname from pg_catalog.pg_roles where pg_catalog.pg_has_role(session_user, oid, 'member')");
    if (!(login_ || visit_.local) || rolesLoaded_) co_return std::nullopt;
    Rows rows;
    Failure failure = co_await query(memberships, nullptr, rows);
    rolesLoaded_ = !failure;
    for (auto& row : rows.values) caller_.roles.push_back(*std::move(row.front()));
    co_return failure;
}

Task<Failure> Identity::keepCallable(std::vector<const Routine*>& routines) {
    static const Statement executable(R"(
        select oid from pg_catalog.pg_proc
        where oid operator(pg_catalog.=) any ($1::pg_catalog.oid[]) and pg_catalog.has_function_privilege(oid, 'execute')
          and pg_catalog.has_schema_privilege(pronamespace, 'usage'))");
    Failure failure = co_await establish();
    const bool rolesMatter = std::ranges::any_of(routines, [](auto* each) { return !each->access.roles.empty(); });
    if (!failure && rolesMatter) failure = co_await loadRoles();
    if (failure) co_return failure;

    const bool asPool = !login_ && caller().databaseRole.empty();
    std::erase_if(routines, [&](const Routine* each) {
        return (asPool && !each->plan->policy().poolMayExecute) || authorize(*each).has_value();
    });
    if (asPool || routines.empty()) co_return std::nullopt;

    std::vector<Oid> oids;
    oids.reserve(routines.size());
    for (const Routine* routine : routines) oids.push_back(routine->oid);
    const auto list = fmt::format("{{{}}}", fmt::join(oids, ","));
    Rows rows;
    failure = co_await query(executable, list.c_str(), rows);
    // A file has no grants of its own.
    std::unordered_set<Oid> granted{0};
    for (const auto& row : rows.values) granted.insert(parseOid(*row.front()));
    std::erase_if(routines, [&](const Routine* each) { return !granted.contains(each->oid); });
    co_return failure;
}

Task<Failure> Identity::query(const Statement& statement, const char* value, Rows& rows) {
    Job job(rows, Clock::now() + queryLimit);
    job.steps.push_back({&statement, std::vector<const char*>(value != nullptr ? 1 : 0, value)});
    co_await run(job);
    if (job.ending.kind == Ending::Kind::done) co_return std::nullopt;
    co_return errorFor(job.ending, {.place = "Reading a caller's rights", .ownLogin = login_ != nullptr});
}

}  // namespace howdah::host
