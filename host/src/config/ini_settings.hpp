#pragma once

#include <howdah/settings.hpp>

#include <map>
#include <set>

namespace howdah::host {

/// An INI file with `--set` on top. It remembers what was read, to refuse the rest.
class IniSettings final : public Settings {
public:
    /// Throws StartupError. Without a file, the path is empty.
    IniSettings(const std::filesystem::path& file, const std::vector<std::string>& assignments);

    std::optional<std::string> find(std::string_view key) override;
    std::filesystem::path path(std::string_view key) override;
    std::vector<std::string> keys(std::string_view section) override;
    std::string origin(std::string_view key) const override;

    void ignoreSection(const std::string& section);
    /// Throws StartupError if there is a key or a section that nothing has asked for.
    void refuseUnread();

private:
    struct Entry {
        std::string value;
        /// The file and line, or `--set`.
        std::string origin;
        std::filesystem::path folder;
    };

    void readFile(const std::filesystem::path& file);
    std::string expand(std::string_view key, std::string_view value);

    std::map<std::string, Entry, std::less<>> entries_;
    /// Each section of the file, with where it starts.
    std::map<std::string, std::string> sections_;
    std::set<std::string, std::less<>> knownKeys_;
    std::set<std::string, std::less<>> knownSections_;
};

}  // namespace howdah::host
