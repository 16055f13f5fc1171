#include "auth/issuer_keys.hpp"

#include "io/spawn.hpp"

#include <howdah/fetch.hpp>
#include <howdah/text.hpp>

#include <spdlog/spdlog.h>

namespace howdah::host {
namespace {

constexpr Clock::duration fetchLimit = 5s;
constexpr Clock::duration leastInterval = 1s;
constexpr Clock::duration refreshInterval = 5min;
/// While the issuer is down, the keys that it last published count for this long.
constexpr Clock::duration longestUse = 1h;

/// Empty unless the URL answers with a JSON object.
std::string fetchObject(const std::string& url, Clock::time_point deadline) {
    const auto answer = fetch({.url = url, .headers = {{"Accept", "application/json"}}, .deadline = deadline});
    const auto value = json::parse(answer.body).value;
    return answer.status == 200 && value && value->is(json::Kind::object) ? std::string(value->text()) : "";
}

std::string discoverJwksUrl(const std::string& issuer, Clock::time_point deadline) {
    const std::string base(issuer.ends_with('/') ? issuer.substr(0, issuer.size() - 1) : issuer);
    const auto path = std::min(base.find('/', base.find("://") + 3), base.size());
    for (const auto& url : {base + "/.well-known/openid-configuration",
                            base.substr(0, path) + "/.well-known/oauth-authorization-server" + base.substr(path)}) {
        const auto text = fetchObject(url, deadline);
        if (text.empty()) continue;
        const auto metadata = json::Value(text).members();
        auto jwks = metadata.string("jwks_uri").value_or("");
        if (metadata.string("issuer") == issuer && isSecureUrl(jwks)) return jwks;
    }
    throw FetchError("it publishes no metadata with its own name and an https:// jwks_uri; set [auth] jwt_jwks_url");
}

}  // namespace

IssuerKeys::Keys IssuerKeys::current() {
    const std::lock_guard lock(mutex_);
    return Clock::now() - fetchedAt_ < longestUse ? keys_ : nullptr;
}

bool IssuerKeys::takeRefreshTurn() {
    const std::lock_guard lock(mutex_);
    const bool due = Clock::now() >= dueAt_;
    if (due) dueAt_ = Clock::now() + refreshInterval;
    return due;
}

Task<> IssuerKeys::refresh() {
    const auto asked = Clock::now();
    while (true) {
        {
            const std::lock_guard lock(mutex_);
            if (triedAt_ >= asked) co_return;
            if (!fetching_ && Clock::now() >= triedAt_ + leastInterval) {
                fetching_ = true;
                break;
            }
        }
        co_await sleepFor(20ms);
    }
    const std::function<void()> work = [this] {
        const auto started = Clock::now();
        auto keys = download();
        const std::lock_guard lock(mutex_);
        fetching_ = false;
        triedAt_ = started;
        if (!keys) return;
        keys_ = std::move(keys);
        fetchedAt_ = started;
        dueAt_ = started + refreshInterval;
    };
    co_await offLoop(work);
}

IssuerKeys::Keys IssuerKeys::download() const {
    try {
        const auto deadline = Clock::now() + fetchLimit;
        const auto url = settings_.jwksUrl.empty() ? discoverJwksUrl(settings_.issuer, deadline) : settings_.jwksUrl;
        const auto text = fetchObject(url, deadline);
        if (text.empty()) throw FetchError(url + " does not answer with a key set");
        std::vector<Key> keys;
        for (const auto& jwk : json::Value(text).members().get("keys").elements()) {
            if (auto key = Key::fromJwk(jwk.members())) keys.push_back(*std::move(key));
        }
        return std::make_shared<const std::vector<Key>>(std::move(keys));
    } catch (const std::exception& error) {
        spdlog::warn("Cannot fetch the keys of {}: {}.", settings_.issuer, error.what());
        return nullptr;
    }
}

}  // namespace howdah::host
