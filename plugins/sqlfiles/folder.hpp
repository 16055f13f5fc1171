#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace howdah::sqlfiles {

/// Whether a path, with `/` between its parts, matches a glob in any case. `*` and `?` stay within one part, and `**`
/// is any number of folders. A glob without `/` is matched against the file's name, at any depth.
bool matchesGlob(std::string_view glob, std::string_view path);

/// The files to read.
struct Folder {
    std::filesystem::path root;
    std::vector<std::string> patterns;
    std::vector<std::string> skipped;

    /// Sorted. Hidden files and folders are left out. Sets `error` if a folder cannot be read.
    std::vector<std::filesystem::path> files(std::error_code& error) const;
};

}  // namespace howdah::sqlfiles
