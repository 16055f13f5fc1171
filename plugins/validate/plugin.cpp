#include "rule.hpp"

#include <howdah/interceptor.hpp>
#include <howdah/plugin.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::validate {
namespace {

constexpr auto example = "@validate email using required, email";

struct Check {
    std::size_t parameter;
    const Rule* rule;
};

class Validator final : public Interceptor {
public:
    explicit Validator(std::vector<Check> checks) : checks_(std::move(checks)) {}

    Task<Outcome> intercept(Call& call, Passage& passage) const override {
        for (const auto& check : checks_) {
            const auto& value = call.values[check.parameter];
            const bool emptyList =
                call.routine.parameters[check.parameter].type->kind == Type::Kind::array && value && *value == "{}";
            if (!value || check.rule->accepts(emptyList ? Literal("") : *value)) continue;
            const auto cause =
                fmt::format("Parameter \"{}\" {}.", call.nameOf(check.parameter), trim(check.rule->message, ". "));
            co_return Outcome{Error{.status = check.rule->status, .cause = cause}};
        }
        co_return co_await passage.proceed();
    }

private:
    std::vector<Check> checks_;
};

class Validation final : public InterceptorSource {
public:
    explicit Validation(Settings& settings) : rules_(readRules(settings)) {}

    Stage stage() const override { return Stage::check; }

    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        std::vector<Check> checks;
        for (const auto& line : routine.annotations) {
            if (line.name == "validate") addChecks(line, routine, checks);
        }
        return checks.empty() ? nullptr : std::make_unique<Validator>(std::move(checks));
    }

private:
    void addChecks(const Annotation& line, const Routine& routine, std::vector<Check>& checks) const {
        const auto parts = words(line.text);
        if (parts.size() < 3 || !equalsIgnoringCase(parts[1], "using"))
            throw Fault("@validate is not well-formed.", fmt::format("Write it as in: {}.", example), line.line);
        const auto parameter = routine.findParameter(parts[0]);
        const auto origin = parameter ? routine.parameters[*parameter].origin : Parameter::Origin::query;
        if (origin == Parameter::Origin::query || origin == Parameter::Origin::hash) {
            throw Fault(fmt::format("{} is not a parameter that has a value before the call.", parts[0]),
                        "Name one that callers send.", line.line);
        }
        for (const auto name : std::span(parts).subspan(2)) {
            const auto rule = rules_.find(lower(name));
            if (rule == rules_.end()) {
                throw Fault(fmt::format("There is no validation rule {}.", name),
                            "Use not_null, not_empty, required or email, or define it under [validate].", line.line);
            }
            checks.push_back({*parameter, &rule->second});
        }
    }

    std::map<std::string, Rule> rules_;
};

}  // namespace
}  // namespace howdah::validate

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addKeyword({{"validate", "validation"}, howdah::Keyword::Form::words, howdah::validate::example});
    registry.addInterceptors(std::make_unique<howdah::validate::Validation>(registry.settings()));
}
