#include "script.hpp"

#include "pg_query.hpp"

#include <howdah/text.hpp>

#include <algorithm>
#include <utility>

namespace howdah::sqlfiles {
namespace {

using Reach = CommentLine::Reach;

/// PostgreSQL's own limit.
constexpr std::size_t mostParameters = 65535;

bool startsCharacter(char byte) {
    return (byte & 0xC0) != 0x80;
}

std::size_t offsetOf(std::string_view text, std::size_t position) {
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (startsCharacter(text[offset]) && position-- <= 1) return offset;
    }
    return text.size();
}

bool isName(std::string_view text) {
    return !isDigit(text.front()) && std::ranges::all_of(text, [](char c) {
        return (c & 0x80) != 0 || isWord({&c, 1});
    });
}

}  // namespace

/// One pass over a script's tokens.
class ScriptReader {
public:
    ScriptReader(Script& script, CommentScope scope) : script_(script), scope_(scope), tokens_(scan(script.text_)) {}

    void read() {
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            const Token& token = tokens_[i];
            const auto text = textOf(token);
            if (token.comment) {
                addComment(token);
            } else if (text == ";" && brackets_.empty()) {
                endStatement(token);
            } else {
                beginStatement(token);
                i += addToken(i);
                previous_ = &tokens_[i];
            }
        }
        if (open_) endStatement({false, previous_->end, previous_->end});
        // What stands above an opening BEGIN is about the statement after it.
        const auto& statements = script_.statements;
        const std::size_t last = statements.empty() ? 0 : statements.size() - 1;
        const std::size_t first = last > 0 && statements.front().opensTransaction() ? 1 : 0;
        for (auto& line : script_.comment) line.statement = std::clamp(line.statement, first, last);
    }

private:
    std::string_view textOf(const Token& token) const {
        return std::string_view(script_.text_).substr(token.begin, token.end - token.begin);
    }

    void beginStatement(const Token& token) {
        if (std::exchange(open_, true)) return;
        script_.statements.emplace_back();
        copied_ = token.begin;
        words_ = 0;
    }

    void endStatement(const Token& semicolon) {
        if (!std::exchange(open_, false)) return;
        copyUpTo(previous_->end);
        endLine_ = script_.lineAt(semicolon.begin);
    }

    void copyUpTo(std::size_t offset) {
        Statement& statement = script_.statements.back();
        statement.anchors.emplace_back(statement.sql.size(), copied_);
        statement.sql.append(script_.text_, copied_, offset - copied_);
    }

    /// Returns how many further tokens it has taken.
    std::size_t addToken(std::size_t index) {
        const Token& token = tokens_[index];
        const auto text = textOf(token);
        Statement& statement = script_.statements.back();
        if (++words_ <= 2) (words_ == 1 ? statement.firstWord : statement.secondWord) = lower(text);
        if (text == "(" || text == "[") brackets_ += text;
        if ((text == ")" || text == "]") && !brackets_.empty()) brackets_.pop_back();

        if (const auto number = text.starts_with('$') ? parseCount(text.substr(1)) : std::nullopt) {
            addPositional(token, *number);
        } else if (text == ":" && index + 1 < tokens_.size() && !inSlice()) {
            const Token& name = tokens_[index + 1];
            if (name.begin != token.end || !isName(textOf(name))) return 0;
            addNamed(token, name);
            return 1;
        }
        return 0;
    }

    /// In `a[2:n]` the colon follows a value, which a parameter never does.
    bool inSlice() const {
        if (!brackets_.ends_with('[')) return false;
        const char last = script_.text_[previous_->end - 1];
        return !previous_->reserved && (isWord({&last, 1}, "_)]'\"") || (last & 0x80) != 0);
    }

    void addPositional(const Token& token, std::size_t number) {
        auto& names = script_.parameters;
        if (number == 0 || number > mostParameters) {
            flag(token, "There can be no parameter " + std::string(textOf(token)) + ".", "Number them from $1.");
        } else if (!names.empty() && names.front() != "$1") {
            flagMixedStyles(token);
        } else {
            while (names.size() < number) names.push_back("$" + std::to_string(names.size() + 1));
            substitute(token.begin, token.end, number - 1);
        }
    }

    void addNamed(const Token& colon, const Token& name) {
        auto& names = script_.parameters;
        if (!names.empty() && names.front() == "$1") {
            flagMixedStyles(colon);
            return;
        }
        const auto [known, isNew] = indexByName_.try_emplace(lower(textOf(name)), names.size());
        if (isNew) names.emplace_back(textOf(name));
        substitute(colon.begin, name.end, known->second);
    }

    void substitute(std::size_t begin, std::size_t end, std::size_t parameter) {
        copyUpTo(begin);
        Statement& statement = script_.statements.back();
        auto& used = statement.parameters;
        const auto number = static_cast<std::size_t>(std::ranges::find(used, parameter) - used.begin()) + 1;
        if (number > used.size()) used.push_back(parameter);
        // In `limit:n`, the dollar sign would become part of the word before it.
        statement.sql += ' ';
        statement.anchors.emplace_back(statement.sql.size(), begin);
        statement.sql += "$" + std::to_string(number);
        copied_ = end;
    }

    void flagMixedStyles(const Token& token) {
        flag(token, "The file has both $1 and :name parameters.", "Use one style throughout.");
    }

    void flag(const Token& token, const std::string& cause, std::string fix) {
        if (!script_.flaw) script_.flaw = script_.faultAt(token.begin, cause, std::move(fix));
    }

    void addComment(const Token& token) {
        auto text = textOf(token);
        const bool block = text.starts_with("/*");
        text =
            block ? text.substr(2, text.size() - 4) : text.substr(std::min(text.find_first_not_of('-'), text.size()));
        const auto count = script_.statements.size();
        std::size_t number = script_.lineAt(token.begin);
        // After a semicolon, the rest of the line is still about the statement that it ended.
        const std::size_t statement = open_ || number == endLine_ ? count - 1 : count;
        const bool mayAnnotate = scope_ == CommentScope::all || (open_ && count == 1);
        const Reach reach =
            count == 0 ? Reach::anything : (mayAnnotate ? Reach::annotation : Reach::statementAnnotation);
        for (auto& line : commentLines(text)) {
            script_.comment.push_back({std::move(line.text), number + line.number - 1, statement, reach,
                                       open_ && scope_ == CommentScope::header});
        }
    }

    Script& script_;
    CommentScope scope_;
    std::vector<Token> tokens_;
    TextMap<std::size_t> indexByName_;
    const Token* previous_ = nullptr;
    std::string brackets_;
    /// How far into the file the open statement has been copied.
    std::size_t copied_ = 0;
    std::size_t words_ = 0;
    std::size_t endLine_ = 0;
    bool open_ = false;
};

Script::Script(std::string_view text, CommentScope scope) {
    // Line ends inside a string literal are part of its value, so they too must not depend on the editor.
    for (const auto& line : commentLines(withoutByteOrderMark(text))) {
        lineStarts_.push_back(text_.size());
        text_.append(line.text).push_back('\n');
    }
    try {
        ScriptReader(*this, scope).read();
    } catch (const ScanError& error) {
        throw faultAt(offsetOf(text_, error.position), excerpt(error.what()) + ".",
                      std::string_view(error.what()).starts_with("trailing junk")
                          ? "Write a number in plain digits, with a space after it."
                          : "Correct the SQL.");
    }
}

std::size_t Script::lineAt(std::size_t offset) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

Fault Script::faultAt(std::size_t offset, const std::string& cause, std::string fix) const {
    const auto line = lineAt(offset);
    const auto before = std::string_view(text_).substr(0, offset).substr(lineStarts_[line - 1]);
    return {cause, std::move(fix), line, static_cast<std::size_t>(std::ranges::count_if(before, startsCharacter)) + 1};
}

Fault Script::faultIn(const Statement& statement, std::size_t position, const std::string& cause,
                      std::string fix) const {
    const auto offset = offsetOf(statement.sql, position);
    const auto after =
        std::ranges::upper_bound(statement.anchors, offset, {}, &std::pair<std::size_t, std::size_t>::first);
    const auto [inStatement, inFile] = *std::prev(after);
    return faultAt(std::min(inFile + offset - inStatement, text_.size() - 1), cause, std::move(fix));
}

}  // namespace howdah::sqlfiles
