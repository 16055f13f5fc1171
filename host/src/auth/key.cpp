#include "auth/key.hpp"

#include <howdah/crypto.hpp>
#include <howdah/handle.hpp>
#include <howdah/text.hpp>

#include <openssl/core_names.h>
#include <openssl/ecdsa.h>
#include <openssl/err.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <algorithm>

namespace howdah::host {
namespace {

using Number = Handle<BIGNUM, BN_free>;

constexpr int weakestRsa = 2048;

const unsigned char* bytesOf(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

Number numberOf(std::string_view bytes) {
    return Number(BN_bin2bn(bytesOf(bytes), static_cast<int>(bytes.size()), nullptr));
}

std::string algorithmsOf(const EVP_PKEY* key) {
    const int bits = EVP_PKEY_get_bits(key);
    if (EVP_PKEY_is_a(key, "RSA") == 1) return bits < weakestRsa ? "" : "RS256 RS384 RS512 PS256 PS384 PS512";
    if (EVP_PKEY_is_a(key, "ED25519") == 1) return "EdDSA Ed25519";
    if (EVP_PKEY_is_a(key, "EC") != 1) return "";
    return bits == 256 ? "ES256" : (bits == 384 ? "ES384" : (bits == 521 ? "ES512" : ""));
}

/// A token has the two numbers of an ECDSA signature side by side, and OpenSSL wants them in DER.
std::string asDer(std::string_view signature) {
    const Handle<ECDSA_SIG, ECDSA_SIG_free> pair(ECDSA_SIG_new());
    const auto half = signature.size() / 2;
    ECDSA_SIG_set0(pair.get(), numberOf(signature.substr(0, half)).release(),
                   numberOf(signature.substr(half)).release());
    std::string der(static_cast<std::size_t>(i2d_ECDSA_SIG(pair.get(), nullptr)), '\0');
    auto* end = reinterpret_cast<unsigned char*>(der.data());
    i2d_ECDSA_SIG(pair.get(), &end);
    return der;
}

EVP_PKEY* publicKeyOf(const json::Object& jwk) {
    const auto part = [&](const char* name) {
        return fromBase64(jwk.string(name).value_or(""), Base64::url).value_or("");
    };
    const auto type = jwk.string("kty").value_or("");
    const auto curve = jwk.string("crv").value_or("");
    const auto x = part("x");
    if (type == "OKP" && curve == "Ed25519")
        return EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, bytesOf(x), x.size());
    if (type != "RSA" && type != "EC") return nullptr;

    const Handle<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free> builder(OSSL_PARAM_BLD_new());
    const auto modulus = numberOf(part("n"));
    const auto exponent = numberOf(part("e"));
    const auto point = '\4' + x + part("y");
    if (type == "RSA") {
        OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
        OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    } else {
        OSSL_PARAM_BLD_push_utf8_string(builder.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve.c_str(), 0);
        OSSL_PARAM_BLD_push_octet_string(builder.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
    }
    const Handle<OSSL_PARAM, OSSL_PARAM_free> parameters(OSSL_PARAM_BLD_to_param(builder.get()));
    const Handle<EVP_PKEY_CTX, EVP_PKEY_CTX_free> context(EVP_PKEY_CTX_new_from_name(nullptr, type.c_str(), nullptr));
    EVP_PKEY* key = nullptr;
    if (EVP_PKEY_fromdata_init(context.get()) == 1)
        EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
    return key;
}

}  // namespace

Key Key::fromSecret(std::string secret) {
    Key key;
    key.secret_ = std::move(secret);
    key.algorithms_ = "HS256 HS384 HS512";
    return key;
}

std::optional<Key> Key::adopt(EVP_PKEY* key) {
    ERR_clear_error();
    if (key == nullptr) return std::nullopt;
    Key adopted;
    adopted.public_ = {key, EVP_PKEY_free};
    adopted.algorithms_ = algorithmsOf(key);
    if (adopted.algorithms_.empty()) return std::nullopt;
    return adopted;
}

std::optional<Key> Key::fromPem(const std::filesystem::path& file) {
    const Handle<BIO, BIO_free> input(BIO_new_file(file.c_str(), "r"));
    if (!input) return adopt(nullptr);
    const Handle<X509, X509_free> certificate(PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr));
    if (certificate) return adopt(X509_get_pubkey(certificate.get()));
    BIO_seek(input.get(), 0);
    return adopt(PEM_read_bio_PUBKEY(input.get(), nullptr, nullptr, nullptr));
}

std::optional<Key> Key::fromJwk(const json::Object& jwk) {
    auto key = jwk.string("use").value_or("sig") == "sig" ? adopt(publicKeyOf(jwk)) : std::nullopt;
    if (!key) return std::nullopt;
    key->id = jwk.string("kid").value_or("");
    if (const auto only = jwk.string("alg")) {
        if (std::ranges::count(words(key->algorithms_), *only) == 0) return std::nullopt;
        key->algorithms_ = *only;
    }
    return key;
}

bool Key::verifies(std::string_view algorithm, std::string_view message, std::string_view signature) const {
    if (std::ranges::count(words(algorithms_), algorithm) == 0) return false;
    const auto digest = "SHA" + std::string(algorithm.substr(2));
    if (!public_) return equalSecrets(hmac(secret_, message, digest.c_str()), signature);

    const std::string expected = algorithm.starts_with("ES") ? asDer(signature) : std::string(signature);
    const Handle<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    EVP_PKEY_CTX* options = nullptr;
    const bool valid =
        EVP_DigestVerifyInit_ex(context.get(), &options, algorithm.starts_with("Ed") ? nullptr : digest.c_str(),
                                nullptr, nullptr, public_.get(), nullptr) == 1 &&
        (!algorithm.starts_with("PS") || EVP_PKEY_CTX_set_rsa_padding(options, RSA_PKCS1_PSS_PADDING) == 1) &&
        EVP_DigestVerify(context.get(), bytesOf(expected), expected.size(), bytesOf(message), message.size()) == 1;
    // An error left in this thread's queue would be taken for one of its TLS connections'.
    ERR_clear_error();
    return valid;
}

}  // namespace howdah::host
