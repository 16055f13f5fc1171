#include "auth/token.hpp"

#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace howdah::host {
namespace {

/// An issuer's clock may be a little ahead. Expiry gets no such allowance.
constexpr double clockAllowance = 30;
constexpr double farFuture = 1e12;

std::string decodeObject(std::string_view part) {
    const auto text = fromBase64(part, Base64::url).value_or("");
    const auto value = json::parse(text).value;
    if (!value || !value->is(json::Kind::object)) throw TokenRefused("It is not a JSON Web Token.");
    return std::string(value->text());
}

/// The whole name is tried first, since names such as https://example.com/roles have dots of their own.
std::optional<json::Value> findClaim(const json::Object& object, std::string_view name) {
    if (const auto whole = object.find(name)) return whole->is(json::Kind::null) ? std::nullopt : whole;
    for (auto dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
        const auto outer = object.find(name.substr(0, dot));
        if (const auto inner = outer ? findClaim(outer->members(), name.substr(dot + 1)) : std::nullopt) return inner;
    }
    return std::nullopt;
}

std::string textOf(json::Value value) {
    auto text = value.string();
    // PostgreSQL would see only the part before it, which could be someone else's name.
    if (text.find('\0') != std::string::npos) throw TokenRefused("A claim holds a NUL character.");
    return text;
}

std::optional<std::string> firstClaim(const json::Object& claims, const std::vector<std::string>& names) {
    for (const auto& name : names) {
        if (const auto value = findClaim(claims, name)) return textOf(*value);
    }
    return std::nullopt;
}

/// A claim that is one string or an array of them. Scopes are one string, with spaces between.
std::vector<std::string> listClaim(const json::Object& claims, std::string_view name) {
    const auto value = findClaim(claims, name).value_or(json::Value());
    std::vector<std::string> items;
    if (value.is(json::Kind::string)) {
        const auto text = textOf(value);
        for (const auto item : split(text, name == "scope" || name == "scp" ? " " : "")) items.emplace_back(item);
    }
    for (const auto& element : value.elements()) {
        if (element.is(json::Kind::string)) items.push_back(textOf(element));
    }
    return items;
}

std::optional<double> timeClaim(const json::Object& claims, std::string_view name) {
    const auto value = claims.find(name);
    if (!value) return std::nullopt;
    double seconds = 0;
    if (std::from_chars(value->text().begin(), value->text().end(), seconds).ec != std::errc()) {
        throw TokenRefused(fmt::format("Its {} is not a time.", name));
    }
    return seconds;
}

void checkScopes(const json::Object& claims, const std::vector<std::string>& needed) {
    auto held = listClaim(claims, "scope");
    if (held.empty()) held = listClaim(claims, "scp");
    for (const auto& scope : needed) {
        // `orders` covers `orders:read`.
        const auto covers = [&](const std::string& each) { return scope == each || scope.starts_with(each + ":"); };
        if (std::ranges::none_of(held, covers))
            throw TokenRefused("It lacks the scope " + scope + ".", TokenRefused::Kind::lacksScope);
    }
}

}  // namespace

Token::Token(std::string_view text) {
    const auto [head, rest] = cut(text, '.');
    const auto [body, signature] = cut(rest, '.');
    const auto headText = decodeObject(head);
    const auto header = json::Value(headText).members();
    if (header.find("crit")) throw TokenRefused("It demands an extension that this server does not have.");
    algorithm = header.string("alg").value_or("");
    keyId = header.string("kid").value_or("");
    claims = decodeObject(body);
    signed_ = text.substr(0, head.size() + 1 + body.size());
    signature_ = fromBase64(signature, Base64::url).value_or("");
}

bool Token::signedByAny(std::span<const Key> keys) const {
    return std::ranges::any_of(keys, [&](const Key& key) {
        return (key.id.empty() || keyId.empty() || key.id == keyId) && key.verifies(algorithm, signed_, signature_);
    });
}

Caller callerFrom(const std::string& claims, const AuthSettings& settings) {
    const auto object = json::Value(claims).members();
    Caller caller{Caller::Kind::user, firstClaim(object, settings.claims.id), firstClaim(object, settings.claims.name)};
    for (const auto& name : settings.claims.roles) {
        for (auto& role : listClaim(object, name)) caller.roles.push_back(std::move(role));
    }
    caller.claims = claims;
    if (!settings.databaseRoles.empty()) {
        // Without a role of its own, the caller would run with the pool's, which can become any of them.
        caller.databaseRole = firstClaim(object, settings.claims.databaseRole).value_or("");
        if (std::ranges::count(settings.databaseRoles, caller.databaseRole) == 0) {
            throw TokenRefused("It does not name a database role that is allowed.", TokenRefused::Kind::lacksRole);
        }
    }
    return caller;
}

Bearer believe(const std::string& claims, const AuthSettings& settings, std::time_t now) {
    const auto object = json::Value(claims).members();
    const auto expires = timeClaim(object, "exp");
    if (!expires) throw TokenRefused("It has no expiry.");
    if (*expires <= static_cast<double>(now)) throw TokenRefused("It has expired.");
    if (timeClaim(object, "nbf") > static_cast<double>(now) + clockAllowance)
        throw TokenRefused("It is not valid yet.");
    if (!settings.issuer.empty() && object.string("iss") != settings.issuer)
        throw TokenRefused("It is from another issuer.");
    if (!settings.audiences.empty()) {
        const auto audiences = listClaim(object, "aud");
        if (std::ranges::find_first_of(audiences, settings.audiences) == audiences.end()) {
            throw TokenRefused("It is meant for another audience.");
        }
    }
    checkScopes(object, settings.scopes);
    Bearer bearer{callerFrom(claims, settings), object.string("jti").value_or("")};
    bearer.caller.expires = static_cast<std::time_t>(std::min(*expires, farFuture));
    return bearer;
}

std::string mint(std::string_view claims, const AuthSettings& settings, std::time_t now) {
    std::string body;
    json::Writer out(body);
    out.beginObject().key("iat").number(now).key("exp").number(now + settings.loginLifetime.count());
    out.key("jti").string(toBase64(randomBytes(16), Base64::url)).optional("iss", settings.issuer);
    if (!settings.audiences.empty()) out.key("aud").string(settings.audiences.front());
    const auto members = json::Value(claims).members();
    if (!members.find("scope")) out.optional("scope", fmt::format("{}", fmt::join(settings.scopes, " ")));
    for (const auto& member : members) out.key(member.key).raw(member.value.text());
    out.endObject();
    const auto text = toBase64(R"({"alg":"HS256","typ":"JWT"})", Base64::url) + "." + toBase64(body, Base64::url);
    return text + "." + toBase64(hmac(settings.secret, text), Base64::url);
}

}  // namespace howdah::host
