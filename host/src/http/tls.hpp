#pragma once

#include "io/published.hpp"

#include <howdah/settings.hpp>

#include <filesystem>
#include <memory>

namespace boost::asio::ssl {
class context;
}

namespace howdah::host {

/// The server's certificate and key. Thread: any.
class Tls {
public:
    /// Throws StartupError.
    explicit Tls(Settings& settings);

    /// Null if TLS is off.
    std::shared_ptr<boost::asio::ssl::context> context() const { return context_.load(); }
    /// Reads the files again, for new connections. If they are bad, it says so and keeps what it has.
    void reload();

private:
    void load();

    std::filesystem::path certificate_;
    std::filesystem::path key_;
    Published<boost::asio::ssl::context> context_;
};

}  // namespace howdah::host
