#include "transports/lines.hpp"

#include <algorithm>
#include <cstdio>

namespace howdah::mcp {

void InputLines::read() {
    for (int c = 0; c != EOF;) {
        std::string line;
        while ((c = getchar_unlocked()) != EOF && c != '\n') {
            if (line.size() <= longest) line += static_cast<char>(c);
        }
        // GCC 12's acquire() can miss a release.
        while (!room_.try_acquire_for(std::chrono::milliseconds(50))) {
        }
        mailbox_.post(std::move(line));
    }
    mailbox_.close();
}

bool writeLine(std::string_view json) {
    // In JSON, a line end can only be white space.
    std::string line(json);
    std::ranges::replace_if(
        line, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    line += '\n';
    return std::fwrite(line.data(), 1, line.size(), stdout) == line.size() && std::fflush(stdout) == 0;
}

}  // namespace howdah::mcp
