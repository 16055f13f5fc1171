// Retires routines on a date. `@sunset 2030-06-30` answers 410 from that day on, on every surface, and GET /sunsets
// tells a caller which of their routines are going.
#include "date.hpp"

#include <howdah/interceptor.hpp>
#include <howdah/json.hpp>
#include <howdah/plugin.hpp>
#include <howdah/surface.hpp>

namespace sunset {
namespace {

using namespace howdah;

/// Stands around the calls of one routine.
class Gate final : public Interceptor {
public:
    Gate(std::chrono::sys_days date, Error gone) : date_(date), gone_(std::move(gone)) {}

    Task<Outcome> intercept(Call& /*call*/, Passage& passage) const override {
        if (std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()) >= date_) co_return Outcome{gone_};
        co_return co_await passage.proceed();
    }

private:
    std::chrono::sys_days date_;
    Error gone_;
};

/// Is asked about each routine whenever a catalog loads.
class Gates final : public InterceptorSource {
public:
    explicit Gates(std::string advice) : advice_(std::move(advice)) {}

    Stage stage() const override { return Stage::check; }

    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        const Annotation* line = routine.annotation("sunset");
        if (line == nullptr) return nullptr;
        const auto date = parseDate(line->text);
        if (!date) throw Fault(line->text + " is not a date.", "Write it as in: @sunset 2030-06-30.", line->line);
        return std::make_unique<Gate>(
            *date, Error{.status = 410, .cause = "This was retired on " + line->text + ".", .fix = advice_});
    }

private:
    std::string advice_;
};

/// Answers the path, for one catalog.
class Schedule final : public View {
public:
    explicit Schedule(const Catalog& catalog) : routines_(catalog.routines) {
        std::erase_if(routines_, [](const Routine* routine) { return routine->annotation("sunset") == nullptr; });
    }

    Task<bool> serve(Exchange& exchange) const override {
        auto routines = routines_;
        Failure failure = onlyGet(exchange.request());
        if (!failure) failure = co_await exchange.session().keepCallable(routines);

        Response& response = exchange.response();
        response.contentType = "application/json";
        json::Writer out(response.body);
        out.beginObject();
        for (const Routine* routine : routines) out.key(routine->place).string(routine->annotation("sunset")->text);
        out.endObject();
        if (failure) response.fail(*failure);
        co_return true;
    }

private:
    std::vector<const Routine*> routines_;
};

class SchedulePath final : public Surface {
public:
    std::vector<std::string> paths() const override { return {"/sunsets"}; }
    std::unique_ptr<View> view(const Catalog& catalog, Report& /*report*/) const override {
        return std::make_unique<Schedule>(catalog);
    }
};

}  // namespace
}  // namespace sunset

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addKeyword(
        {.names = {"sunset"}, .form = howdah::Keyword::Form::word, .example = "@sunset 2030-06-30", .needsAt = true});
    registry.addInterceptors(std::make_unique<sunset::Gates>(registry.settings().text("sunset.advice")));
    registry.addSurface(std::make_unique<sunset::SchedulePath>());
}
