#include "net/listen_address.hpp"

#include "net/proxies.hpp"

#include <howdah/text.hpp>

namespace howdah::host {

ListenAddress::ListenAddress(Settings& settings, const std::string& setting) : key(setting) {
    const auto text = settings.text(key, "127.0.0.1:8080");
    const auto colon = text.rfind(':');
    const auto name = lower(trim(std::string_view(text).substr(0, colon), "[]"));
    const auto number = parseCount(std::string_view(text).substr(colon + 1)).value_or(SIZE_MAX);
    host = name == "localhost" ? "127.0.0.1" : name;
    const auto address = parseAddress(host);
    if (number > 65535 || !address) {
        settings.refuse(key, "must be an IP address and a port, such as 127.0.0.1:8080 or [::1]:8080");
    }
    port = static_cast<unsigned short>(number);
    loopback = address->isLoopback();
}

}  // namespace howdah::host
