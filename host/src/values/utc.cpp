#include "values/utc.hpp"

#include <howdah/text.hpp>

#include <Poco/RegularExpression.h>
#include <fmt/format.h>

#include <chrono>
#include <vector>

namespace howdah::host {

std::optional<std::string> shiftedToUtc(std::string_view text) {
    using namespace std::chrono;
    static const Poco::RegularExpression iso(
        R"(^ *(?:(\d{4})-(\d\d?)-(\d\d?)[Tt ] *)?(\d\d?):([0-5]\d)(:\d\d(?:\.\d+)?)? *([-+])(\d\d?):?([0-5]\d)? *$)");
    enum Group { yearPart = 1, monthPart, dayPart, hourPart, minutePart, rest, sign, offsetHours, offsetMinutes, all };

    // Most values have no sign after their first colon.
    const auto colon = text.find(':');
    std::vector<std::string> groups;
    if (text.find_first_of("+-", colon) == std::string_view::npos || iso.split(std::string(text), groups) == 0) {
        return std::nullopt;
    }
    groups.resize(all);
    const auto number = [&](Group group) { return static_cast<int>(parseCount(groups[group]).value_or(0)); };

    const bool dated = !groups[yearPart].empty();
    const auto date = dated ? year(number(yearPart)) / number(monthPart) / number(dayPart) : 2000y / 1 / 1;
    // Left as it is, an impossible value gets PostgreSQL's own error.
    if (!date.ok() || number(hourPart) > 24 || number(offsetHours) > 15) return std::nullopt;
    const auto offset = (hours(number(offsetHours)) + minutes(number(offsetMinutes))) * (groups[sign] == "-" ? -1 : 1);
    const auto moment = sys_days(date) + hours(number(hourPart)) + minutes(number(minutePart)) - offset;

    const year_month_day day(floor<days>(moment));
    const hh_mm_ss clock(moment - floor<days>(moment));
    auto shifted = fmt::format("{:02}:{:02}{}", clock.hours().count(), clock.minutes().count(), groups[rest]);
    if (!dated) return shifted;
    return fmt::format("{:04}-{:02}-{:02} {}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                       static_cast<unsigned>(day.day()), shifted);
}

}  // namespace howdah::host
