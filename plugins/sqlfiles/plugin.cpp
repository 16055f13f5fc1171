#include "folder.hpp"
#include "inference.hpp"

#include <howdah/plugin.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>
#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace howdah::sqlfiles {
namespace {

namespace fs = std::filesystem;

/// A dump or a seed file may lie in the same folder. It is not scanned unless it could be annotated.
bool mayBeExposed(std::string_view text) {
    const auto lowered = "\n" + lower(text) + "\n";
    for (const std::string_view word : {"http", "@http", "@mcp"}) {
        for (auto at = lowered.find(word); at != std::string::npos; at = lowered.find(word, at + 1)) {
            const char before = lowered[lowered.find_last_not_of(" \t\xC2\xA0", at - 1)];
            const char after = lowered[at + word.size()];
            const bool startsLine = std::string_view("-*\r\n").find(before) != std::string_view::npos;
            if (startsLine && (word != "http" || (after != ':' && !isLetter(after)))) return true;
        }
    }
    return false;
}

std::string readText(const fs::path& file) {
    std::ifstream stream(file, std::ios::binary);
    if (!stream) throw Fault(fmt::format("It cannot be read: {}.", std::strerror(errno)), "Let the server read it.");
    std::ostringstream text;
    text << stream.rdbuf();
    if (!isUtf8(text.view()) || text.view().find('\0') != std::string_view::npos || !isUtf8(file.native())) {
        throw Fault("It is not UTF-8.", "Save it as UTF-8, or leave it out with [sqlfiles] skip.");
    }
    return std::move(text).str();
}

class SqlFiles final : public RoutineSource {
public:
    SqlFiles(Folder folder, CommentScope scope) : folder_(std::move(folder)), scope_(scope) {}

    std::string version() override {
        std::error_code error;
        std::string stamps;
        for (const auto& file : folder_.files(error)) {
            // Unlike the time of modification, the time of change cannot be carried over by a copy.
            struct stat status {};
            stat(file.c_str(), &status);
            stamps += fmt::format("{} {} {} {}.{}\n", file.native(), status.st_ino, status.st_size,
                                  status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
        }
        return fmt::format("{} {}", std::hash<std::string>{}(stamps), error.value());
    }

    std::vector<Candidate> list(Report& report) override {
        std::error_code error;
        const auto files = folder_.files(error);
        if (error) {
            report.fault(folder_.root, Fault(fmt::format("The folder cannot be read: {}.", error.message()),
                                             "Create it, or correct [sqlfiles] path."));
        } else if (files.empty()) {
            report.warn(folder_.root, "No file here matches.",
                        "Add .sql files, or correct [sqlfiles] path or pattern.");
        }
        std::vector<Candidate> candidates;
        for (const auto& file : files) {
            try {
                const auto text = readText(file);
                if (mayBeExposed(text)) add(candidates, file, std::make_shared<const Script>(text, scope_));
            } catch (const Fault& fault) {
                report.fault(isUtf8(file.native()) ? file.native() : excerpt(file.native()), fault);
            }
        }
        return candidates;
    }

private:
    static void add(std::vector<Candidate>& candidates, const fs::path& file,
                    const std::shared_ptr<const Script>& script) {
        Candidate& candidate = candidates.emplace_back();
        candidate.routine.place = file;
        candidate.routine.name = file.stem();
        for (const auto& name : script->parameters) candidate.routine.parameters.push_back({name, camelCase(name)});
        candidate.routine.steps.resize(std::max<std::size_t>(script->statements.size(), 1));
        candidate.comment = script->comment;
        candidate.complete = [script](Routine& routine, Inspector& database) { infer(*script, routine, database); };
    }

    Folder folder_;
    CommentScope scope_;
};

/// The path may end in a glob of its own, as in sql/**/*.sql.
Folder folderFrom(Settings& settings) {
    Folder folder{settings.path("sqlfiles.path"), settings.list("sqlfiles.pattern", "*.sql"),
                  settings.list("sqlfiles.skip", "*.test.sql")};
    const std::string path = folder.root;
    const auto wildcard = fs::is_directory(path) ? std::string::npos : path.find_first_of("*?");
    if (wildcard != std::string::npos || fs::is_regular_file(path)) {
        const auto slash = path.rfind('/', wildcard);
        folder.root = slash == std::string::npos ? "." : path.substr(0, slash + 1);
        folder.patterns = {"/" + path.substr(slash + 1)};
    }
    return folder;
}

Keyword statementKeyword(std::vector<std::string> names, Keyword::Form form, std::string example) {
    return {
        .names = std::move(names), .form = form, .example = std::move(example), .needsAt = true, .perStatement = true};
}

}  // namespace
}  // namespace howdah::sqlfiles

HOWDAH_PLUGIN(howdah::Registry& registry) {
    using namespace howdah::sqlfiles;
    using Form = howdah::Keyword::Form;
    registry.addKeyword(statementKeyword({"result"}, Form::words, "@result totals"));
    registry.addKeyword(statementKeyword({"skip", "skip_result", "no_result"}, Form::flag, "@skip"));
    registry.addKeyword(statementKeyword({"returns"}, Form::text, "@returns bigint"));

    auto folder = folderFrom(registry.settings());
    const bool all = registry.settings().choice("sqlfiles.comment_scope", {"header", "all"}) == "all";
    if (folder.root.empty()) return;
    registry.addSource(std::make_unique<SqlFiles>(std::move(folder), all ? CommentScope::all : CommentScope::header));
}
