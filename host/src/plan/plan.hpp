#pragma once

#include "db/reputation.hpp"
#include "db/statement.hpp"
#include "plan/policy.hpp"
#include "plan/signature.hpp"
#include "values/row_format.hpp"

#include <howdah/interceptor.hpp>
#include <howdah/routine.hpp>

#include <forward_list>
#include <map>
#include <mutex>
#include <optional>

namespace howdah {

/// All that can be decided about a routine's calls before the first one. Thread: any.
class Plan {
public:
    using Values = std::vector<std::optional<Literal>>;

    /// What one call's commands point to, besides its values.
    struct Storage {
        std::forward_list<std::string> literals;
        std::optional<host::Statement> statement;
    };

    using Interceptors = std::vector<std::unique_ptr<Interceptor>>;

    /// The routine must outlive it.
    Plan(const Routine& routine, std::optional<host::Signature> signature, host::Policy policy,
         Interceptors interceptors = {});

    std::vector<host::Command> commands(const Values& values, Storage& storage) const;
    /// The parameters behind a step's `$number`.
    std::vector<std::size_t> parametersAt(std::size_t step, std::size_t number, const Values& values) const;
    /// Whether a STRICT function gets a NULL.
    bool bypassed(const Values& values) const;

    const host::Policy& policy() const { return policy_; }
    const Interceptors& interceptors() const { return interceptors_; }
    Content content() const { return content_; }
    const host::RowFormat& format(std::size_t step) const { return formats_[step]; }
    const host::Statement* begin() const { return begin_ ? &*begin_ : nullptr; }
    const host::Statement* guard() const { return guard_ ? &*guard_ : nullptr; }
    host::Reputation& reputation() const { return reputation_; }

private:
    host::Command callCommand(const Values& values, Storage& storage) const;
    const host::Statement& variant(const Values& values, Storage& storage) const;
    std::string wrap(const std::string& sql, const Step& step) const;
    host::Statement makeCall(const std::vector<bool>& given) const;

    const Routine& routine_;
    std::optional<host::Signature> signature_;
    host::Policy policy_;
    Interceptors interceptors_;
    Content content_;
    std::vector<host::RowFormat> formats_;
    /// One for each step; for a function, the call with every argument.
    std::vector<host::Statement> statements_;
    std::optional<host::Statement> begin_;
    std::optional<host::Statement> guard_;
    mutable host::Reputation reputation_;

    /// Calls that leave arguments out, by which ones they give.
    mutable std::map<std::vector<bool>, host::Statement> variants_;
    mutable std::mutex variantsMutex_;
};

}  // namespace howdah
