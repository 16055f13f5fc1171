// A third party's plugin: GET /shout gives the result of the routine that says @shout, in capitals.
#include <howdah/plugin.hpp>
#include <howdah/surface.hpp>
#include <howdah/text.hpp>

namespace {

using namespace howdah;

class ShoutView final : public View {
public:
    ShoutView(const Routine* routine, std::string ending) : routine_(routine), ending_(std::move(ending)) {}

    Task<bool> serve(Exchange& exchange) const override {
        if (routine_ == nullptr) co_return false;
        if (exchange.request().query == "throw") throw std::runtime_error("asked to");
        std::string result;
        Call call(*routine_, result);
        call.plain = true;
        const Outcome outcome = co_await exchange.session().execute(call);
        exchange.response().body = upper(result) + ending_;
        if (outcome.failure) exchange.response().fail(*outcome.failure);
        co_return true;
    }

private:
    const Routine* routine_;
    std::string ending_;
};

class Shout final : public Surface {
public:
    explicit Shout(std::string ending) : ending_(std::move(ending)) {}

    std::vector<std::string> paths() const override { return {"/shout"}; }

    std::unique_ptr<View> view(const Catalog& catalog, Report& /*report*/) const override {
        const Routine* chosen = nullptr;
        for (const Routine* routine : catalog.routines) {
            if (routine->annotation("shout") != nullptr) chosen = routine;
        }
        return std::make_unique<ShoutView>(chosen, ending_);
    }

private:
    std::string ending_;
};

}  // namespace

HOWDAH_PLUGIN(howdah::Registry& registry) {
    registry.addKeyword({.names = {"shout"}, .example = "@shout", .exposes = true});
    registry.addSurface(std::make_unique<Shout>(registry.settings().text("shout.ending")));
}
