#include "publisher.hpp"
#include "streams.hpp"

#include <howdah/plugin.hpp>

namespace howdah::events {
namespace {

class Publishers final : public InterceptorSource {
public:
    explicit Publishers(std::shared_ptr<Board> board) : board_(std::move(board)) {}

    Stage stage() const override { return Stage::watch; }

    std::unique_ptr<Interceptor> interceptorFor(const Routine& routine) const override {
        SseLines lines(routine);
        return lines.publishes ? std::make_unique<Publisher>(*board_, std::move(lines)) : nullptr;
    }

private:
    std::shared_ptr<Board> board_;
};

class Events final : public Surface {
public:
    Events(Settings& settings, std::shared_ptr<Board> board)
        : options_{routePrefix(settings), settings.count("events.max_streams", 10000, 0, 1000000),
                   settings.duration("events.login_lifetime", std::chrono::minutes(10))},
          board_(std::move(board)) {}

    std::unique_ptr<View> view(const Catalog& catalog, Report& report) const override {
        return std::make_unique<Streams>(catalog, options_, *board_, report);
    }

private:
    Options options_;
    std::shared_ptr<Board> board_;
};

}  // namespace
}  // namespace howdah::events

HOWDAH_PLUGIN(howdah::Registry& registry) {
    using namespace howdah::events;
    const auto board = std::make_shared<Board>(registry.bus());
    for (auto& keyword : keywords()) registry.addKeyword(std::move(keyword));
    registry.addInterceptors(std::make_unique<Publishers>(board));
    registry.addSurface(std::make_unique<Events>(registry.settings(), board));
}
