#include "values/utc.hpp"

#include "values/to_literal.hpp"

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

    constexpr auto unreadable = "has an offset that cannot be applied; write it as in 2024-03-01T09:30:00+02:00";

    // An offset is a sign after the start of the time, which most values do not have.
    const auto colon =
        !text.empty() && isDigit(text.front()) ? std::min(text.find(':'), text.find_first_of("Tt", 8)) : text.find(':');
    std::vector<std::string> groups;
    if (text.find_first_of("+-", colon) == std::string_view::npos) return std::nullopt;
    if (iso.split(std::string(text), groups) == 0) throw BadValue(unreadable);
    groups.resize(all);
    const auto number = [&](Group group) { return static_cast<int>(parseCount(groups[group]).value_or(0)); };

    const bool dated = !groups[yearPart].empty();
    const auto date = dated ? year(number(yearPart)) / number(monthPart) / number(dayPart) : 2000y / 1 / 1;
    if (!date.ok() || number(hourPart) > 24 || number(offsetHours) > 15) throw BadValue(unreadable);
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
