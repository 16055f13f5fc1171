#include "app/console.hpp"

#include "call/errors.hpp"
#include "call/session.hpp"

#include <boost/asio/co_spawn.hpp>

namespace howdah::host {
namespace {

class LocalConsole final : public Console {
public:
    LocalConsole(Services& services, const SitePolicy& sites)
        : services_(services), visit_{request_, sites, "127.0.0.1", true, SitePolicy::Origin::trusted,
                                      giveUp_,  {},    true} {}

    Task<Failure> enter(std::string_view path, const Work& work) override {
        if (!services_.watcher.current()) co_await services_.watcher.catchUp();
        const auto snapshot = services_.watcher.current();
        if (!snapshot) co_return unavailable("The database cannot be reached yet.");
        CallSession session(services_, *snapshot, visit_);
        Failure failure = co_await session.identify();
        if (!failure) co_await work(*snapshot->viewsByPath.at(std::string(path)), session);
        co_return failure;
    }

private:
    Services& services_;
    Request request_;
    GiveUpTime giveUp_ = never;
    Visit visit_;
};

}  // namespace

void runConsole(Assembly& assembly, const std::function<Task<>(Console&)>& main) {
    const ServerSettings& settings = assembly.server;
    boost::asio::io_context loop(1);
    Backend backend(assembly.databases, assembly.auth, assembly.catalog, assembly.extensions);
    Services services(loop.get_executor(), backend,
                      {settings.poolSize, settings.poolSize + settings.mostWaiting, assembly.auth.mostLogins});
    LocalConsole console(services, settings.sites);
    boost::asio::co_spawn(loop, main(console), [&](const std::exception_ptr& failure) {
        services.close();
        if (failure) std::rethrow_exception(failure);
    });
    loop.run();
}

}  // namespace howdah::host
