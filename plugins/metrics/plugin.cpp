#include "call_statistics.hpp"

#include <howdah/plugin.hpp>
#include <howdah/surface.hpp>

#include <fmt/format.h>

namespace howdah::metrics {
namespace {

constexpr auto listenKey = "metrics.listen";

class MetricsView final : public View {
public:
    MetricsView(Access access, const CallStatistics& calls, Measures& measures)
        : access_(std::move(access)), calls_(calls), measures_(measures) {}

    Task<bool> serve(Exchange& exchange) const override {
        Response& response = exchange.response();
        Failure failure = onlyGet(exchange.request());
        if (!failure && !access_.anonymous) failure = co_await admit(exchange.session());
        if (failure) {
            response.fail(*failure);
            co_return true;
        }
        response.contentType = "text/plain; version=0.0.4; charset=utf-8";
        calls_.write(response.body);
        for (const Measure* measure : measures_.all()) {
            writeHeading(response.body, measure->name, measure->name.ends_with("_total") ? "counter" : "gauge",
                         measure->help);
            response.body += fmt::format("{} {}\n", measure->name, measure->value.load());
        }
        co_return true;
    }

private:
    Task<Failure> admit(Session& session) const {
        if (Failure failure = co_await session.identify()) co_return failure;
        if (!session.caller().signedIn()) co_return session.challenge();
        if (access_.roles.empty()) co_return std::nullopt;
        Failure failure = co_await session.loadRoles();
        if (failure || session.caller().hasAnyRole(access_.roles)) co_return failure;
        co_return Error{.status = 403, .cause = "The caller has none of the roles in [metrics] allow."};
    }

    Access access_;
    const CallStatistics& calls_;
    Measures& measures_;
};

class Metrics final : public Surface {
public:
    Metrics(Settings& settings, const CallStatistics& calls, Measures& measures)
        : allowed_(settings.list("metrics.allow", settings.text(listenKey).empty() ? "" : "anonymous")),
          calls_(calls),
          measures_(measures) {}

    std::vector<std::string> paths() const override { return {"/metrics"}; }
    std::string listenerKey() const override { return listenKey; }

    std::unique_ptr<View> view(const Catalog& catalog, Report& /*report*/) const override {
        const auto says = [&](std::string_view word) {
            return allowed_.size() == 1 && equalsIgnoringCase(allowed_.front(), word);
        };
        Access access{.anonymous = allowed_.empty() ? catalog.anonymousByDefault : says("anonymous")};
        if (!access.anonymous && !says("authenticated")) access.roles = allowed_;
        return std::make_unique<MetricsView>(access, calls_, measures_);
    }

private:
    std::vector<std::string> allowed_;
    const CallStatistics& calls_;
    Measures& measures_;
};

}  // namespace
}  // namespace howdah::metrics

HOWDAH_PLUGIN(howdah::Registry& registry) {
    using namespace howdah::metrics;
    auto calls = std::make_unique<CallStatistics>(registry.settings().count("metrics.max_series", 2000, 1, 1000000));
    registry.addSurface(std::make_unique<Metrics>(registry.settings(), *calls, registry.measures()));
    registry.addObserver(std::move(calls));
}
