#pragma once

#include <howdah/routine.hpp>

#include <span>
#include <string>

namespace howdah::host {

/// What the row of a `@login` routine or a `@basic_auth_command` says about a sign-in.
struct Verdict {
    /// `row` is empty if there was none.
    Verdict(std::span<const Column> columns, std::span<const Literal> row);

    /// 200 lets the caller in, once any hash has been checked.
    int status = 401;
    /// There is a `hash` column, even if it is NULL or there is no row.
    bool needsPassword = false;
    Literal hash;
    Literal scheme;
    Literal body;
    /// The other columns, as a JSON object.
    std::string claims;
};

/// Throws Fault if such columns cannot give a verdict.
void checkVerdictColumns(std::span<const Column> columns);

}  // namespace howdah::host
