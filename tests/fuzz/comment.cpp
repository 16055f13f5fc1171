#include "comments/reader.hpp"
#include "fuzz.hpp"

#include <howdah/route.hpp>
#include <howdah/text.hpp>

namespace howdah::host {
namespace {

/// A database in which every statement gives one text.
class Obliging final : public Inspector {
public:
    Description describe(const std::string& /*sql*/, std::span<const Oid> types) override {
        return {.parameters = {types.size(), text_}, .columns = {{"value", "value", text_}}};
    }
    const Type* findType(const std::string& name) override { return name == "text" ? text_ : nullptr; }
    bool hasVolatileOverload(const std::string& /*function*/) override { return false; }

private:
    const Type* text_ = sampleRoutine().parameters.front().type;
};

/// Who may call the routine and where, if it is served.
std::optional<std::string> verdictOn(std::string_view comment) {
    static const Vocabulary vocabulary({"author"});
    Obliging database;
    Draft draft{{sampleRoutine(), commentLines(comment)}};
    draft.tags = {"function", "stable"};
    Report report;
    if (!readComment(
            draft, vocabulary, {}, [&](std::size_t) -> Inspector& { return database; }, report))
        return std::nullopt;
    require(report.findings.empty(), "a routine with a fault is not served");
    try {
        const auto path = pathOf(draft.routine, "/api");
        segmentsOf(path, draft.routine);
        return draft.routine.accessFingerprint() + path + draft.routine.prose;
    } catch (const Fault&) {
        return std::nullopt;
    }
}

}  // namespace

HOWDAH_FUZZ {
    // PostgreSQL and the reader of files let nothing else through.
    if (!isUtf8(input)) return;
    const auto verdict = verdictOn(input);
    std::string windows;
    for (const auto& line : commentLines(input)) windows += line.text + "\r\n";
    require(verdictOn(windows) == verdict, "line ends make no difference");
}

}  // namespace howdah::host
