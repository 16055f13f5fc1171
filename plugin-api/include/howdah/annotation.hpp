#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace howdah {

/// One line of a comment, as a source hands it to the host.
struct CommentLine {
    /// What the line may be, given where it stands.
    enum class Reach { anything, annotation, statementAnnotation };

    std::string text;
    /// Counted from 1, in the comment or the file.
    std::size_t number = 0;
    /// The index of the statement that the line belongs to.
    std::size_t statement = 0;
    Reach reach = Reach::anything;
    /// It stands inside a statement, where a word without `@` is a remark on the SQL.
    bool needsAt = false;
};

/// The lines of a text, whichever way they end.
std::vector<CommentLine> commentLines(std::string_view comment);

/// A line that was recognised as an annotation.
struct Annotation {
    /// The first of its keyword's names, whichever alias and case the author used.
    std::string name;
    /// The rest of the line, trimmed.
    std::string text;
    std::size_t line = 0;
    std::size_t statement = 0;
};

/// A keyword that a plugin claims. The host checks the form, and records each use in Routine::annotations.
struct Keyword {
    enum class Form { flag, word, words, text, optionalText };

    /// In lower case: the name, then its aliases.
    std::vector<std::string> names;
    Form form = Form::flag;
    /// A correct line, for the author of a wrong one.
    std::string example;
    /// Without its `@`, the line is prose.
    bool needsAt = false;
    /// The line makes the routine part of the catalog, wherever `for` lines stand.
    bool exposes = false;
    /// The line is about one statement of a file, so it also counts below the file's header.
    bool perStatement = false;
    /// If set, it is given each use as the comment is read, and throws Fault for a wrong one.
    std::function<void(const Annotation&)> check;
};

}  // namespace howdah
