#include "strategy.hpp"

#include <howdah/async.hpp>
#include <howdah/plugin.hpp>
#include <howdah/text.hpp>

#include <random>

namespace howdah::retry {
namespace {

/// Two calls that have collided must not meet again at the same moment.
std::chrono::microseconds jittered(std::chrono::microseconds delay) {
    thread_local std::minstd_rand random(std::random_device{}());
    return delay * std::uniform_int_distribution(75, 125)(random) / 100;
}

class Retrier final : public Interceptor {
public:
    explicit Retrier(const Strategy& strategy) : strategy_(strategy) {}

    Task<Outcome> intercept(Call& call, Passage& passage) const override {
        const auto start = call.output.size();
        for (auto delay = strategy_.delays.begin();; ++delay) {
            Outcome outcome = co_await passage.proceed();
            if (!outcome.repeatable || delay == strategy_.delays.end() || !strategy_.covers(*outcome.failure))
                co_return outcome;
            call.output.resize(start);
            co_await sleepFor(jittered(*delay), call.conduct.stop);
        }
    }

private:
    const Strategy& strategy_;
};

class Retries final : public InterceptorSource {
public:
    explicit Retries(Settings& settings) : strategies_(readStrategies(settings)) {}

    Stage stage() const override { return Stage::repeat; }

    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        const Annotation* line = routine.annotation("retry_strategy");
        const auto strategy = strategies_.find(line != nullptr ? lower(line->text) : "quick");
        if (strategy == strategies_.end()) {
            throw Fault("There is no retry strategy " + line->text + ".",
                        "Use quick, default or none, or define it under [retry].", line->line);
        }
        if (strategy->second.delays.empty() || routine.transaction == Transaction::own) return nullptr;
        return std::make_unique<Retrier>(strategy->second);
    }

private:
    std::map<std::string, Strategy> strategies_;
};

}  // namespace
}  // namespace howdah::retry

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addKeyword(
        {{"retry_strategy", "retry_strategy_name", "retry"}, howdah::Keyword::Form::word, "@retry_strategy default"});
    registry.addInterceptors(std::make_unique<howdah::retry::Retries>(registry.settings()));
}
