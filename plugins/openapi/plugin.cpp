#include "document.hpp"
#include "operation.hpp"

#include <howdah/plugin.hpp>
#include <howdah/surface.hpp>
#include <howdah/text.hpp>

#include <map>

namespace howdah::openapi {
namespace {

constexpr std::string_view documentPath = "/openapi.json";

struct File {
    std::string_view type;
    std::string_view text;
};

const std::map<std::string, File, std::less<>>& explorer() {
    constexpr std::string_view script = "text/javascript; charset=utf-8";
    // clang-format off
    static const std::map<std::string, File, std::less<>> files{
        {"/docs", {"text/html; charset=utf-8",
#include "explorer/index.html.inc"
        }},
        {"/docs/style.css", {"text/css; charset=utf-8",
#include "explorer/style.css.inc"
        }},
        {"/docs/api.js", {script,
#include "explorer/api.js.inc"
        }},
        {"/docs/dom.js", {script,
#include "explorer/dom.js.inc"
        }},
        {"/docs/main.js", {script,
#include "explorer/main.js.inc"
        }},
    };
    // clang-format on
    return files;
}

class OpenApiView final : public View {
public:
    OpenApiView(std::vector<const Routine*> routines, const Options& options)
        : routines_(std::move(routines)), options_(options) {}

    Task<bool> serve(Exchange& exchange) const override {
        Response& response = exchange.response();
        Failure failure = onlyGet(exchange.request());
        const auto file = explorer().find("/" + std::string(trim(exchange.request().path, "/")));
        if (!failure && file != explorer().end()) {
            response.contentType = file->second.type;
            response.body = file->second.text;
            response.headers.push_back({"Content-Security-Policy",
                                        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action "
                                        "'none'; frame-ancestors 'none'"});
            co_return true;
        }

        auto routines = routines_;
        if (!failure) failure = co_await exchange.session().keepCallable(routines);
        if (failure) {
            response.fail(*failure);
            co_return true;
        }
        response.contentType = "application/json";
        response.headers.push_back({"Cache-Control", "private, no-cache"});
        response.body = writeDocument(routines, options_, exchange.session().challenge());
        co_return true;
    }

private:
    std::vector<const Routine*> routines_;
    const Options& options_;
};

class OpenApi final : public Surface {
public:
    explicit OpenApi(Settings& settings)
        : options_{routePrefix(settings), settings.text("openapi.title", "Howdah"),
                   settings.text("openapi.version", "1"), settings.text("auth.jwt_issuer")},
          hasRoutes_(settings.flag("plugins.rest", true)) {}

    std::vector<std::string> paths() const override {
        std::vector<std::string> all{std::string(documentPath)};
        for (const auto& file : explorer()) all.push_back(file.first);
        return all;
    }

    std::unique_ptr<View> view(const Catalog& catalog, Report& report) const override {
        std::vector<const Routine*> routines;
        for (const Routine* routine : catalog.routines) {
            try {
                // OpenAPI 3.1 has no place for the verb QUERY.
                const bool shown =
                    !Presence(*routine).hidden && routine->endpoint.exposed && routine->endpoint.verb != "QUERY";
                if (shown && hasRoutes_) routines.push_back(routine);
            } catch (const Fault& fault) {
                report.fault(routine->place, fault);
            }
        }
        return std::make_unique<OpenApiView>(std::move(routines), options_);
    }

private:
    Options options_;
    bool hasRoutes_;
};

}  // namespace
}  // namespace howdah::openapi

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addKeyword({{"openapi"}, howdah::Keyword::Form::optionalText, "@openapi tag Orders"});
    registry.addSurface(std::make_unique<howdah::openapi::OpenApi>(registry.settings()));
}
