#include "sqlfiles/script.hpp"

#include "fuzz.hpp"
#include "sqlfiles/pg_query.hpp"

#include <howdah/text.hpp>

namespace howdah::sqlfiles {

HOWDAH_FUZZ {
    // The reader of files refuses these.
    if (!isUtf8(input) || input.find('\0') != std::string_view::npos) return;
    try {
        const Script script(input, input.size() % 2 == 0 ? CommentScope::header : CommentScope::all);
        for (const auto& statement : script.statements) {
            for (const auto index : statement.parameters)
                require(index < script.parameters.size(), "each parameter has a name");
            traitsOf(statement.sql);
            require(script.faultIn(statement, input.size() / 2, "", "").line > 0, "a fault has a line");
        }
    } catch (const Fault& fault) {
        require(fault.line > 0 && fault.column > 0, "a file that cannot be scanned is told where");
    }
}

}  // namespace howdah::sqlfiles
