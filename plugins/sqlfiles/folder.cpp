#include "folder.hpp"

#include <howdah/text.hpp>

#include <fnmatch.h>

#include <algorithm>
#include <span>

namespace howdah::sqlfiles {
namespace {

namespace fs = std::filesystem;
using Parts = std::span<const std::string_view>;

bool matches(Parts glob, Parts path) {
    if (glob.empty() || path.empty()) return glob.empty() && path.empty();
    if (glob.front() == "**")
        return glob.size() == 1 || matches(glob.subspan(1), path) || matches(glob, path.subspan(1));
    return fnmatch(std::string(glob.front()).c_str(), std::string(path.front()).c_str(), FNM_CASEFOLD) == 0 &&
           matches(glob.subspan(1), path.subspan(1));
}

bool matchesAny(const std::vector<std::string>& globs, const std::string& path) {
    return std::ranges::any_of(globs, [&](const auto& glob) { return matchesGlob(glob, path); });
}

}  // namespace

bool matchesGlob(std::string_view glob, std::string_view path) {
    auto parts = split(glob, "/");
    if (glob.find('/') == std::string_view::npos) parts.insert(parts.begin(), "**");
    return matches(parts, split(path, "/"));
}

std::vector<fs::path> Folder::files(std::error_code& error) const {
    std::vector<fs::path> found;
    const auto options =
        fs::directory_options::follow_directory_symlink | fs::directory_options::skip_permission_denied;
    for (fs::recursive_directory_iterator entry(root, options, error), end; !error && entry != end;
         entry.increment(error)) {
        // Editors keep locks and copies in hidden files.
        if (entry->path().filename().native().starts_with('.')) {
            entry.disable_recursion_pending();
            continue;
        }
        const auto relative = entry->path().native().substr(root.native().size());
        std::error_code vanished;
        if (entry->is_regular_file(vanished) && matchesAny(patterns, relative) && !matchesAny(skipped, relative)) {
            found.push_back(entry->path());
        }
    }
    std::ranges::sort(found);
    return found;
}

}  // namespace howdah::sqlfiles
