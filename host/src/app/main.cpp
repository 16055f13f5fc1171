#include "app/assembly.hpp"
#include "app/check.hpp"
#include "app/log.hpp"
#include "app/subcommand.hpp"
#include "app/supervision.hpp"
#include "auth/passwords.hpp"
#include "http/server.hpp"

#include <Poco/Util/Application.h>
#include <Poco/Util/OptionException.h>
#include <fmt/format.h>

#include <csignal>
#include <iostream>

namespace howdah::host {
namespace {

constexpr auto usage = R"(Howdah serves annotated PostgreSQL routines and .sql files as REST endpoints and MCP tools.

Usage: howdah COMMAND [DATABASE_URL] [--config FILE] [--set section.key=value]...

Commands:
  serve                Serve until SIGTERM or SIGINT. SIGHUP reloads.
  check [--json]       Print what would be served and every fault, without opening a port.
  plugins              List the plugins, and whether each is on.
  hash-password        Read a password from standard input, and print its hash for @basic_auth or @login.

Commands of the bundled plugins:
  stdio                Serve MCP to one client on standard input and output.
  install-catalog      Create or upgrade the tool catalog in the database.
  generate typescript  Print a typed client for the REST endpoints.

Options:
  -c, --config FILE    Read settings from an INI file.
  -s, --set KEY=VALUE  Set one, over the file's.
  -h, --help           Print this.
      --version        Print the version.

Examples:
  howdah serve postgresql://app@localhost/shop
  howdah check --config howdah.ini
  howdah generate typescript --config howdah.ini > api.ts

Exit status: 0 success, 1 faults found, 64 wrong usage, 69 no database, 78 bad settings or plugins.
)";

constexpr int exitFaults = 1;

class Howdah final : public Poco::Util::Application {
public:
    int start(int argc, char** argv) {
        try {
            init(argc, argv);
            return run();
        } catch (const Poco::Util::OptionException& error) {
            return refuseUsage(error.displayText());
        }
    }

private:
    void defineOptions(Poco::Util::OptionSet& options) override {
        using Poco::Util::Option;
        options.addOption(Option("config", "c").argument("FILE"));
        options.addOption(Option("set", "s").argument("KEY=VALUE").repeatable(true));
        options.addOption(Option("json", ""));
        options.addOption(Option("help", "h"));
        options.addOption(Option("version", ""));
    }

    void handleOption(const std::string& name, const std::string& value) override { options_[name].push_back(value); }

    int main(const std::vector<std::string>& arguments) override {
        if (options_.contains("help") || options_.contains("version")) {
            std::cout << (options_.contains("help") ? usage : "howdah " HOWDAH_VERSION "\n");
            return EXIT_OK;
        }
        if (arguments.empty()) return refuseUsage("Give a command");
        try {
            return runCommand(arguments.front(), std::span(arguments).subspan(1));
        } catch (const StartupError& error) {
            std::cerr << "howdah: " << error.what() << '\n';
            return EXIT_CONFIG;
        } catch (const DatabaseError& error) {
            std::cerr << "howdah: " << error.what() << '\n';
            return EXIT_UNAVAILABLE;
        }
    }

    int runCommand(const std::string& command, std::span<const std::string> arguments) {
        if (command == "hash-password" && arguments.empty()) return printHash();
        if (!arguments.empty() && arguments.back().find_first_of(":=") != std::string::npos) {
            options_["set"].push_back("database.url=" + arguments.back());
            arguments = arguments.first(arguments.size() - 1);
        }
        IniSettings settings(options_["config"].empty() ? "" : options_["config"].front(), options_["set"]);
        startLog(settings);
        Assembly assembly(settings);
        for (const auto& added : assembly.extensions.commands) {
            if (added.name != command) continue;
            if (arguments.size() == added.arguments.size()) return runSubcommand(added, arguments, assembly);
            return refuseUsage(fmt::format("Write: howdah {} {}", command, fmt::join(added.arguments, " ")));
        }
        if (!arguments.empty()) return refuseUsage("Give one command");
        if (command == "serve") return serve(assembly);
        if (command == "check") return check(assembly);
        if (command == "plugins") return listPlugins(assembly.extensions);
        return refuseUsage("There is no command \"" + command + "\", or its plugin is off");
    }

    static int serve(Assembly& assembly) {
        followSupervisor();
        Backend backend(assembly.databases, assembly.auth, assembly.catalog, assembly.extensions);
        runServer(assembly.server, backend);
        return EXIT_OK;
    }

    int check(const Assembly& assembly) const {
        const auto snapshot = assembly.loadOnce();
        (options_.contains("json") ? printCheckAsJson : printCheck)(std::cout, *snapshot);
        return snapshot->faults() > 0 ? exitFaults : EXIT_OK;
    }

    static int listPlugins(const Extensions& extensions) {
        for (const auto& plugin : extensions.plugins)
            std::cout << fmt::format("{:12}{:8}{}\n", plugin.name, plugin.state, plugin.file.string());
        return EXIT_OK;
    }

    static int printHash() {
        std::string line;
        std::getline(std::cin, line);
        const std::string password(trim(line, "\r"));
        const auto hash = password.empty() ? std::nullopt : hashPassword(password);
        if (!hash) return refuseUsage("Give a password of 1 to 511 bytes on standard input");
        std::cout << *hash << '\n';
        return EXIT_OK;
    }

    static int refuseUsage(const std::string& problem) {
        std::cerr << "howdah: " << problem << ". See howdah --help.\n";
        return EXIT_USAGE;
    }

    std::map<std::string, std::vector<std::string>> options_;
};

}  // namespace
}  // namespace howdah::host

int main(int argc, char** argv) {
    std::signal(SIGPIPE, SIG_IGN);
    howdah::host::Target::clearFormatVariables();
    Poco::AutoPtr<howdah::host::Howdah> application(new howdah::host::Howdah);
    return application->start(argc, argv);
}
