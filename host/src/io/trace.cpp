#include "io/trace.hpp"

#include <howdah/text.hpp>

#include <random>
#include <utility>

namespace howdah::host {
namespace {

constexpr std::string_view hexDigits = "0123456789abcdef";
constexpr std::size_t longestId = 128;

bool isId(std::string_view text, std::size_t size) {
    return text.size() == size && text.find_first_not_of(hexDigits) == std::string_view::npos &&
           text.find_first_not_of('0') != std::string_view::npos;
}

}  // namespace

Trace::Trace(const Request& request) {
    thread_local std::mt19937_64 random = [] {
        std::random_device device;
        std::seed_seq seed{device(), device(), device(), device()};
        return std::mt19937_64(seed);
    }();
    for (auto bits = random(); char& digit : made_) digit = hexDigits[std::exchange(bits, bits >> 4U) & 0xFU];

    if (const auto given = request.header("X-Request-Id");
        given && given->size() <= longestId && isWord(*given, "-_.:"))
        given_ = *given;
    const auto parent = request.header("traceparent");
    if (!parent) return;
    const auto parts = split(*parent, "-");
    const bool valid = parts.size() >= 4 && parts[0].size() == 2 && parts[0] != "ff" &&
                       (parts[0] != "00" || parts.size() == 4) && isId(parts[1], 32) && isId(parts[2], 16);
    if (valid) std::tie(traceId, parentId) = std::tie(parts[1], parts[2]);
}

}  // namespace howdah::host
