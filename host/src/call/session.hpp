#pragma once

#include "call/result_writer.hpp"
#include "call/services.hpp"
#include "http/site_policy.hpp"

#include <howdah/call.hpp>
#include <howdah/http.hpp>

namespace howdah::host {

/// What is known about a request before its credentials are read.
struct Visit {
    const Request& request;
    std::string_view address;
    SitePolicy::Origin origin;
    const GiveUpTime& giveUp;
};

/// The call path: admit, bind, run, and say how it ended.
class CallSession final : public Session {
public:
    CallSession(const Services& services, const Snapshot& snapshot, const Visit& visit)
        : services_(services), snapshot_(snapshot), visit_(visit) {}

    Task<Failure> identify() override;
    const Caller& caller() const override { return caller_; }
    Task<Failure> admit(const Routine& routine) override;
    Task<Failure> keepCallable(std::vector<const Routine*>& routines) override;
    Task<Outcome> execute(Call& call) override;

private:
    Failure authorize(const Routine& routine) const;
    Task<Error> explain(const Call& call, const Job& job, ResultWriter& writer);

    const Services& services_;
    const Snapshot& snapshot_;
    const Visit& visit_;
    Caller caller_;
};

}  // namespace howdah::host
