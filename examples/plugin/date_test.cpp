#include "date.hpp"

int main() {
    using namespace std::chrono;
    const bool reads = sunset::parseDate("2028-02-29") == sys_days(2028y / February / 29);
    const bool refuses = !sunset::parseDate("2027-02-29") && !sunset::parseDate("next year!");
    return reads && refuses ? 0 : 1;
}
