#include "ledger.hpp"

#include <howdah/interceptor.hpp>
#include <howdah/plugin.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::limits {
namespace {

Error tooMany(Ledger::Clock::duration wait) {
    const auto seconds = std::max<long>(1, std::chrono::ceil<std::chrono::seconds>(wait).count());
    return {.status = 429,
            .cause = wait.count() > 0 ? "The rate limit is reached." : "Too many of these calls are running at once.",
            .fix = fmt::format("Retry in {} second{}.", seconds, seconds == 1 ? "" : "s"),
            .headers = {{"Retry-After", std::to_string(seconds)}}};
}

class Limiter final : public Interceptor {
public:
    Limiter(Ledger& ledger, std::string budget, Policy policy)
        : ledger_(ledger), budget_(std::move(budget)), policy_(policy) {}

    Task<Outcome> intercept(Call& /*call*/, Passage& passage) const override {
        const auto verdict =
            ledger_.begin(budget_, payerOf(passage.caller(), passage.address()), policy_, Ledger::Clock::now());
        if (verdict.account == nullptr) co_return Outcome{tooMany(verdict.wait)};
        const auto finish = [this](Ledger::Account* account) { ledger_.finish(*account); };
        const std::unique_ptr<Ledger::Account, decltype(finish)> running(verdict.account, finish);
        co_return co_await passage.proceed();
    }

private:
    Ledger& ledger_;
    std::string budget_;
    Policy policy_;
};

class Limits final : public InterceptorSource {
public:
    explicit Limits(Settings& settings)
        : policies_(readPolicies(settings)), ledger_(settings.count("limits.max_callers", 100000, 1, 100000000)) {}

    Stage stage() const override { return Stage::limit; }

    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        const Annotation* line = routine.annotation("rate_limiter");
        if (line == nullptr) return nullptr;
        if (const auto named = policies_.find(lower(line->text)); named != policies_.end()) {
            return std::make_unique<Limiter>(ledger_, named->first, named->second);
        }
        const auto own = parseLimit(line->text);
        if (!own)
            throw Fault(line->text + " is neither a policy nor a limit.",
                        "Write a limit such as 100/1m, or define the policy under [limits].", line->line);
        return std::make_unique<Limiter>(ledger_, routine.place + " " + line->text, *own);
    }

private:
    std::map<std::string, Policy> policies_;
    mutable Ledger ledger_;
};

}  // namespace
}  // namespace howdah::limits

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addKeyword({{"rate_limiter", "rate_limiter_policy", "rate_limiter_policy_name"},
                         howdah::Keyword::Form::word,
                         "@rate_limiter 100/1m"});
    registry.addInterceptors(std::make_unique<howdah::limits::Limits>(registry.settings()));
}
