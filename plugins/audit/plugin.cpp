#include <howdah/handle.hpp>
#include <howdah/json.hpp>
#include <howdah/observer.hpp>
#include <howdah/plugin.hpp>
#include <howdah/text.hpp>

#include <fcntl.h>
#include <fmt/chrono.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace howdah::audit {
namespace {

constexpr auto fileKey = "audit.file";

std::string lineFor(const CallRecord& call) {
    static constexpr std::array kinds{"anonymous", "token", "login"};
    const auto now = std::chrono::system_clock::now();
    const auto milliseconds = now.time_since_epoch() / std::chrono::milliseconds(1) % 1000;
    std::string line;
    json::Writer out(line);
    out.beginObject().key("time").string(
        fmt::format("{:%FT%T}.{:03}Z", fmt::gmtime(std::chrono::system_clock::to_time_t(now)), milliseconds));
    out.key("caller").string(kinds.at(static_cast<std::size_t>(call.caller.kind)));
    out.optional("id", excerpt(call.caller.id.value_or(""), 256))
        .optional("name", excerpt(call.caller.name.value_or(""), 256));
    out.optional("role", call.caller.databaseRole).key("address").string(call.address);
    out.key("surface").string(call.surface).key("called").string(excerpt(call.name, SIZE_MAX));
    out.key("status").number(call.status).optional("sqlstate", call.sqlState);
    out.key("microseconds").number(call.took / std::chrono::microseconds(1));
    out.key("request_id").string(call.requestId).optional("trace_id", call.traceId).endObject();
    return line + '\n';
}

class AuditLog final : public Observer {
public:
    AuditLog(Settings& settings, bool onlyMcp, Log& log) : onlyMcp_(onlyMcp), log_(log) {
        const auto path = settings.path(fileKey);
        const int descriptor = settings.text(fileKey) == "-"
                                   ? dup(STDERR_FILENO)
                                   : open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
        if (descriptor < 0) settings.refuse(fileKey, fmt::format("cannot be opened: {}", std::strerror(errno)));
        file_.reset(fdopen(descriptor, "a"));
    }

    /// One write for each line, so that it is on record before the caller has the answer, and whole.
    void ended(const CallRecord& call) noexcept override {
        if (onlyMcp_ && call.surface != "mcp" && call.surface != "stdio") return;
        const auto line = lineFor(call);
        if (write(fileno(file_.get()), line.data(), line.size()) != std::ssize(line))
            log_.warn("The audit log cannot be written, so calls go unrecorded.");
    }

private:
    bool onlyMcp_;
    Log& log_;
    Handle<FILE, fclose> file_;
};

}  // namespace
}  // namespace howdah::audit

HOWDAH_PLUGIN(howdah::Registry& registry) {
    auto& settings = registry.settings();
    const bool onlyMcp = settings.choice("audit.calls", {"all", "mcp"}) == "mcp";
    if (settings.text("audit.file").empty()) return;
    registry.addObserver(std::make_unique<howdah::audit::AuditLog>(settings, onlyMcp, registry.log()));
}
