#include "config/ini_settings.hpp"

#include <howdah/text.hpp>

#include <Poco/AutoPtr.h>
#include <Poco/Util/SystemConfiguration.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>

namespace howdah::host {

IniSettings::IniSettings(const std::filesystem::path& file, const std::vector<std::string>& assignments) {
    if (!file.empty()) readFile(file);
    for (const auto& assignment : assignments) {
        const auto [key, value] = cut(assignment, '=');
        if (key.size() == assignment.size() || !isWord(trim(key), "._-") || key.find('.') == std::string_view::npos) {
            throw StartupError("--set takes section.key=value, as in --set server.listen=127.0.0.1:8080.");
        }
        entries_[lower(trim(key))] = {std::string(trim(value)), "--set"};
    }
}

// Poco's reader keeps no line numbers, and passes over malformed lines, repeated keys and empty sections in silence.
void IniSettings::readFile(const std::filesystem::path& file) {
    std::ifstream stream(file);
    if (!stream || std::filesystem::is_directory(file)) {
        throw StartupError(fmt::format("Cannot read {}: {}.", file.string(), std::strerror(stream ? EISDIR : errno)));
    }
    std::string section;
    std::size_t number = 0;
    for (std::string text; std::getline(stream, text);) {
        const auto origin = fmt::format("{}:{}", file.string(), ++number);
        const auto line = trim(withoutByteOrderMark(text));
        if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
        if (!isUtf8(line) || line.find_first_of({"\0\r", 2}) != std::string_view::npos) {
            throw StartupError(origin + ": the file is not UTF-8 with LF or CRLF line ends. Save it as that.");
        }
        if (line.starts_with('[') && line.ends_with(']')) {
            section = lower(trim(line, "[] \t"));
            sections_.emplace(section, origin);
            continue;
        }
        const auto [name, value] = cut(line, '=');
        // The line is not repeated, as it may hold a secret.
        if (section.empty() || name.size() == line.size() || !isWord(trim(name), "._-")) {
            throw StartupError(origin + ": expected a [section], or key = value below one. Comments start with ;");
        }
        const auto key = section + "." + lower(trim(name));
        const Entry entry{std::string(trim(value)), origin, std::filesystem::absolute(file).parent_path()};
        if (!entries_.emplace(key, entry).second) refuse(key, fmt::format("is set again at line {}. Keep one", number));
    }
}

std::optional<std::string> IniSettings::find(std::string_view key) {
    knownKeys_.emplace(key);
    knownSections_.emplace(cut(key, '.').first);
    const auto entry = entries_.find(key);
    if (entry == entries_.end()) return std::nullopt;
    return expand(key, entry->second.value);
}

std::string IniSettings::expand(std::string_view key, std::string_view value) {
    static const Poco::AutoPtr<Poco::Util::SystemConfiguration> system(new Poco::Util::SystemConfiguration);
    std::string result;
    for (auto start = value.find("${"); start != std::string_view::npos; start = value.find("${")) {
        const auto end = value.find('}', start);
        if (end == std::string_view::npos) refuse(key, "has a ${ that is never closed");
        const std::string name(value.substr(start + 2, end - start - 2));
        if (!system->has(name)) {
            refuse(key,
                   fmt::format("uses ${{{}}}, which is not set. A variable is written ${{system.env.NAME}}", name));
        }
        result.append(value.substr(0, start)).append(system->getRawString(name));
        value.remove_prefix(end + 1);
    }
    return result.append(value);
}

std::filesystem::path IniSettings::path(std::string_view key) {
    const auto value = text(key);
    if (value.empty()) return {};
    return (entries_.find(key)->second.folder / value).lexically_normal();
}

std::vector<std::string> IniSettings::keys(std::string_view section) {
    knownSections_.emplace(section);
    std::vector<std::string> names;
    for (const auto& entry : entries_) {
        const auto [own, name] = cut(entry.first, '.');
        if (own == section) names.emplace_back(name);
    }
    return names;
}

std::string IniSettings::origin(std::string_view key) const {
    const auto entry = entries_.find(key);
    return entry == entries_.end() ? "" : entry->second.origin;
}

void IniSettings::ignoreSection(const std::string& section) {
    for (const auto& name : keys(section)) entries_.erase(fmt::format("{}.{}", section, name));
}

void IniSettings::refuseUnread() {
    const std::vector<std::string> keys(knownKeys_.begin(), knownKeys_.end());
    const std::vector<std::string> sections(knownSections_.begin(), knownSections_.end());
    for (const auto& entry : entries_) {
        if (knownKeys_.contains(entry.first)) continue;
        const auto meant = nearest(entry.first, keys);
        const auto [section, name] = cut(meant, '.');
        refuse(entry.first, fmt::format("is not a setting. The nearest is [{}] {}", section, name));
    }
    for (const auto& [section, origin] : sections_) {
        if (knownSections_.contains(section)) continue;
        throw StartupError(fmt::format("{}: [{}] is not a section. The nearest is [{}].", origin, section,
                                       nearest(section, sections)));
    }
}

}  // namespace howdah::host
