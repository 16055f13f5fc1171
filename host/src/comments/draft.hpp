#pragma once

#include "plan/policy.hpp"
#include "plan/signature.hpp"

#include <howdah/source.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace howdah::host {

/// A routine on its way into the catalog, with what its annotations have said so far.
struct Draft : Candidate {
    /// Only for functions and procedures.
    std::optional<Signature> signature;
    /// What `for` lines can ask about, such as `function` and `stable`.
    std::vector<std::string> tags;
    /// If it is set, a comment that exposes the routine is this fault.
    std::optional<Fault> unservable;
    /// Composite columns stay objects: by `@nested`, or as the fields of a composite result.
    bool nested = false;

    Policy policy;
    bool http = false;
    bool internal = false;
    bool disabled = false;
    bool discardsResult = false;
    bool userParameters = false;
    std::optional<Endpoint::Input> statedInput;
    enum class Headers { parameter, context, ignore } headers = Headers::parameter;
    std::optional<std::size_t> headersParameter;
};

/// What the operator has decided for all routines.
struct Defaults {
    bool anonymous = false;
    std::chrono::microseconds timeout{};
    bool canSignTokens = false;
    /// The index of each of `[connections]`.
    std::map<std::string, std::size_t, std::less<>> connections;
    std::map<std::string, ErrorPolicy, std::less<>> errorPolicies;
};

}  // namespace howdah::host
