#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

/// PostgreSQL's own scanner and parser.
namespace howdah::sqlfiles {

struct Token {
    bool comment;
    /// Byte offsets.
    std::size_t begin;
    std::size_t end;
    /// It is a keyword that cannot be a column's name.
    bool reserved;
};

struct ScanError : std::runtime_error {
    ScanError(const char* message, std::size_t where) : std::runtime_error(message), position(where) {}
    /// In characters, counted from 1.
    std::size_t position;
};

/// Throws ScanError, as for a quote that is never closed.
std::vector<Token> scan(const std::string& sql);

/// What one statement does, as far as its grammar says.
struct Traits {
    /// The parse tree's name for it, such as SelectStmt. Empty if that cannot be told.
    std::string type;
    bool inserts = false;
    bool updates = false;
    bool deletes = false;
    /// It locks rows, or selects into a table.
    bool locksOrCreates = false;
    /// A WITH clause in it writes.
    bool writesInWith = false;
    std::vector<std::string> functions;
};

Traits traitsOf(const std::string& statement);

}  // namespace howdah::sqlfiles
