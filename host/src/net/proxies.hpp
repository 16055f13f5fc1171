#pragma once

#include <howdah/http.hpp>
#include <howdah/settings.hpp>

#include <Poco/Net/IPAddress.h>

#include <vector>

namespace howdah::host {

/// The proxies that the operator has named. Only their word on a client's address counts.
class Proxies {
public:
    explicit Proxies(Settings& settings);

    bool empty() const { return networks_.empty(); }
    bool includes(std::string_view address) const;
    /// The nearest address on the request's way here that is not one of the proxies.
    std::string clientOf(const Request& request, const std::string& peer) const;

private:
    struct Network {
        Poco::Net::IPAddress address;
        Poco::Net::IPAddress mask;
    };

    std::vector<Network> networks_;
};

/// Nothing unless the text is a numeric address.
std::optional<Poco::Net::IPAddress> parseAddress(std::string_view text);

}  // namespace howdah::host
