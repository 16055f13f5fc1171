#include <howdah/annotation.hpp>

#include <algorithm>

namespace howdah {

std::vector<CommentLine> commentLines(std::string_view comment) {
    std::vector<CommentLine> lines;
    for (std::size_t number = 1; !comment.empty(); ++number) {
        const auto end = std::min(comment.find_first_of("\r\n"), comment.size());
        lines.push_back({std::string(comment.substr(0, end)), number});
        comment.remove_prefix(std::min(end + (comment.substr(end).starts_with("\r\n") ? 2 : 1), comment.size()));
    }
    return lines;
}

}  // namespace howdah
