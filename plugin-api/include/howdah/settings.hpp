#pragma once

#include <chrono>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace howdah {

/// Stops start-up. Its message names the cause and the fix.
struct StartupError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The INI file and `--set`. Keys are `section.key`, in lower case. A key that nobody reads stops start-up, so read
/// all of yours, every time. A bad value throws StartupError. Thread: the main one. Lifetime: start-up.
class Settings {
public:
    /// With `${...}` expanded.
    virtual std::optional<std::string> find(std::string_view key) = 0;
    /// A relative path starts at the folder of the file that has it. Empty if the key is absent.
    virtual std::filesystem::path path(std::string_view key) = 0;
    /// The keys of a section whose keys the operator names, without the section.
    virtual std::vector<std::string> keys(std::string_view section) = 0;
    /// Where the key was set, as in `howdah.ini:12`. Empty if it was not.
    virtual std::string origin(std::string_view key) const = 0;

    /// Throws, saying where the key was set. `problem` follows its name, as in "must be a number".
    [[noreturn]] void refuse(std::string_view key, std::string_view problem) const;
    std::string text(std::string_view key, std::string_view fallback = {});
    /// Items are separated by commas.
    std::vector<std::string> list(std::string_view key, std::string_view fallback = {});
    /// One of the options, in any case. The first is the default.
    std::string_view choice(std::string_view key, std::initializer_list<std::string_view> options);
    /// In a section with keys such as `name.limit`, each name once.
    std::set<std::string> groups(std::string_view section);
    bool flag(std::string_view key, bool fallback);
    std::size_t count(std::string_view key, std::size_t fallback, std::size_t least, std::size_t most);
    /// Bytes, as in `512`, `64KiB` or `10 MiB`.
    std::size_t size(std::string_view key, std::size_t fallback);
    std::chrono::microseconds duration(std::string_view key, std::chrono::microseconds fallback);

protected:
    ~Settings() = default;
};

/// `10 MiB`, or `1000 bytes` if no larger unit divides it.
std::string formatSize(std::size_t bytes);

}  // namespace howdah
