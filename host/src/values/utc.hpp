#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace howdah::host {

/// An ISO 8601 timestamp or time that has an offset, as the same moment in UTC without one; nothing for other text.
/// PostgreSQL would drop the offset unread for `timestamp` and `time`, and so be hours out. Throws BadValue for an
/// offset in any other form.
std::optional<std::string> shiftedToUtc(std::string_view text);

}  // namespace howdah::host
