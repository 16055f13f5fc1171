#include "app/console.hpp"

#include "call/session.hpp"
#include "errors/errors.hpp"

#include <boost/asio/co_spawn.hpp>

namespace howdah::host {
namespace {

class LocalConsole final : public Console {
public:
    LocalConsole(Services& services, const SitePolicy& sites, std::string_view command)
        : services_(services), sites_(sites), command_(command) {}

    Task<Failure> enter(std::string_view path, const Work& work) override {
        if (!services_.watcher.current()) co_await services_.watcher.catchUp();
        const auto snapshot = services_.watcher.current();
        if (!snapshot) co_return unavailable("The database cannot be reached yet.");
        const Trace trace(request_);
        const Visit visit{request_, sites_, "127.0.0.1", true, SitePolicy::Origin::trusted,
                          giveUp_,  trace,  command_,    {},   true};
        CallSession session(services_, *snapshot, visit);
        Failure failure = co_await session.identify();
        if (!failure) co_await work(*snapshot->viewsByPath.at(std::string(path)).view, session);
        co_return failure;
    }

private:
    Services& services_;
    const SitePolicy& sites_;
    std::string_view command_;
    Request request_;
    GiveUpTime giveUp_ = never;
};

}  // namespace

void runConsole(Assembly& assembly, std::string_view command, const std::function<Task<>(Console&)>& main) {
    const ServerSettings& settings = assembly.server;
    boost::asio::io_context loop(1);
    Backend backend(assembly.databases, assembly.auth, assembly.catalog, assembly.extensions);
    Services services(loop.get_executor(), backend,
                      {settings.poolSize, settings.poolSize + settings.mostWaiting, assembly.auth.mostLogins});
    LocalConsole console(services, settings.sites, command);
    boost::asio::co_spawn(loop, main(console), [&](const std::exception_ptr& failure) {
        services.close();
        if (failure) std::rethrow_exception(failure);
    });
    loop.run();
}

}  // namespace howdah::host
