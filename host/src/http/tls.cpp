#include "http/tls.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/ssl/context.hpp>

namespace howdah::host {

namespace ssl = boost::asio::ssl;

Tls::Tls(Settings& settings)
    : certificate_(settings.path("server.tls_certificate")), key_(settings.path("server.tls_key")) {
    if (certificate_.empty() != key_.empty())
        settings.refuse("server.tls_certificate", "and tls_key go together. Set both, or neither");
    try {
        if (!key_.empty()) load();
    } catch (const std::runtime_error& error) {
        settings.refuse("server.tls_certificate",
                        fmt::format("and tls_key must be matching PEM files, without a passphrase: {}", error.what()));
    }
}

void Tls::load() {
    auto context = std::make_shared<ssl::context>(ssl::context::tls_server);
    SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
    // Without this, OpenSSL would ask for a passphrase on the terminal.
    context->set_password_callback([](std::size_t, ssl::context::password_purpose) { return std::string(); });
    context->use_certificate_chain_file(certificate_);
    context->use_private_key_file(key_, ssl::context::pem);
    if (SSL_CTX_check_private_key(context->native_handle()) != 1)
        throw std::runtime_error("the key is another certificate's");
    context_.store(std::move(context));
}

void Tls::reload() {
    try {
        if (!key_.empty()) load();
    } catch (const std::runtime_error& error) {
        ERR_clear_error();
        spdlog::error("Keeping the old certificate, as {} or its key cannot be used: {}", certificate_.string(),
                      error.what());
    }
}

}  // namespace howdah::host
