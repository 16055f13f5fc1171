#pragma once

#include <howdah/report.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace howdah::sqlfiles {

/// Which comments of a file may hold annotations for the whole of it.
enum class CommentScope { header, all };

struct Statement {
    /// As written, but with its parameters numbered from $1 in order of use.
    std::string sql;
    /// Its first words, in lower case.
    std::string firstWord;
    std::string secondWord;
    /// For each of its parameters, the index into Script::parameters.
    std::vector<std::size_t> parameters;
    /// Pairs of offsets, in `sql` and in the file, from which the two run alike.
    std::vector<std::pair<std::size_t, std::size_t>> anchors;

    bool opensTransaction() const { return firstWord == "begin" || firstWord == "start"; }
};

/// A SQL file, cut into statements, parameters and comment lines.
class Script {
public:
    /// Throws Fault if the text cannot be scanned.
    Script(std::string_view text, CommentScope scope);

    std::vector<Statement> statements;
    /// As written: `due_date`, or `$1`.
    std::vector<std::string> parameters;
    std::vector<CommentLine> comment;
    /// What is wrong, should the file turn out to be served.
    std::optional<Fault> flaw;

    /// A fault at a position in a statement, which counts characters from 1 as PostgreSQL does.
    Fault faultIn(const Statement& statement, std::size_t position, const std::string& cause, std::string fix) const;

private:
    friend class ScriptReader;

    std::size_t lineAt(std::size_t offset) const;
    Fault faultAt(std::size_t offset, const std::string& cause, std::string fix) const;

    std::string text_;
    std::vector<std::size_t> lineStarts_;
};

}  // namespace howdah::sqlfiles
