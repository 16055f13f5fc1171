#pragma once

#include "call/result_writer.hpp"
#include "caller/identity.hpp"

#include <howdah/call.hpp>

namespace howdah::host {

/// The call path: admit, bind, run, and say how it ended.
class CallSession final : public Session {
public:
    CallSession(Services& services, const Snapshot& snapshot, const Visit& visit)
        : services_(services), snapshot_(snapshot), visit_(visit), identity_(services, snapshot, visit) {}

    Task<Failure> identify() override { return identity_.establish(); }
    const Caller& caller() const override { return identity_.caller(); }
    Error challenge() const override { return identity_.challenge(); }
    bool offersOAuth() const override { return !services_.gate.authority.settings.issuer.empty(); }
    Task<Failure> admit(const Routine& routine) override { return identity_.admit(routine); }
    Task<Failure> keepCallable(std::vector<const Routine*>& routines) override {
        return identity_.keepCallable(routines);
    }
    Task<Failure> loadRoles() override { return identity_.loadRoles(); }
    Task<Outcome> execute(Call& call) override;
    Task<Failure> query(Query& query) override;
    void record(std::string_view name, Clock::time_point started, const Failure& failure) override {
        identity_.record(name, started, failure);
    }
    void rest() override;
    Failure check(Call& call) const override;
    std::shared_ptr<const Bearer> bearer() const { return identity_.bearer(); }
    Task<bool> trusts(Oid owner) override;

private:
    class Chain;

    Task<Outcome> run(Call& call);
    Failure checkStillServed(const Routine& routine) const;
    void describeJob(Job& job, const Call& call) const;
    void follow(const Conduct& conduct, Job& job) const;
    void addSteps(Job& job, const Call& call, Plan::Storage& storage) const;
    Task<Failure> derive(Call& call);
    Task<Error> explain(const Call& call, const Ending& ending, bool shapeChanged);

    // In query.cpp.
    Task<> runFor(const Query& query, Job& job);
    Task<Ending> describe(const Query& query, Clock::time_point deadline, TypeStore& types, Result& result);

    // In sign_in.cpp.
    Task<Outcome> signIn(Call& call);
    void signOut(Outcome& outcome);

    Services& services_;
    const Snapshot& snapshot_;
    const Visit& visit_;
    Identity identity_;
    bool rested_ = false;
    bool derived_ = false;
};

}  // namespace howdah::host
