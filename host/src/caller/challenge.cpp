#include "caller/challenge.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::host {
namespace {

std::string quotedString(std::string_view text) {
    std::string kept(text);
    std::erase_if(kept, [](char c) { return c == '"' || c == '\\'; });
    return '"' + kept + '"';
}

Header bearerChallenge(const AuthSettings& settings, const Visit& visit, std::string_view error,
                       const std::vector<std::string>& scopes) {
    std::vector<std::string> parts;
    if (!error.empty()) parts.push_back("error=" + quotedString(error));
    if (!scopes.empty()) parts.push_back("scope=" + quotedString(fmt::format("{}", fmt::join(scopes, " "))));
    if (!settings.issuer.empty()) {
        parts.push_back("resource_metadata=" +
                        quotedString(fmt::format("{}{}{}", visit.baseUrl(), metadataPath, visit.resource)));
    }
    if (parts.empty()) parts.emplace_back(R"(realm="howdah")");
    return {"WWW-Authenticate", fmt::format("Bearer {}", fmt::join(parts, ", "))};
}

}  // namespace

Header basicChallenge(std::string_view realm) {
    return {"WWW-Authenticate", fmt::format(R"(Basic realm={}, charset="UTF-8")", quotedString(realm))};
}

Error challenged(Error error, const AuthSettings& settings, const Visit& visit, std::string_view tokenError) {
    if (settings.takesTokens() || !settings.databaseLogins) {
        error.headers.push_back(bearerChallenge(settings, visit, tokenError, settings.scopes));
    }
    if (settings.databaseLogins) error.headers.push_back(basicChallenge("howdah"));
    return error;
}

Error lacksScope(std::string cause, const AuthSettings& settings, const Visit& visit,
                 std::span<const std::string> roles) {
    auto scopes = settings.scopes;
    // Where scopes stand for roles, asking for one of the routine's is a way in.
    const auto isScope = [](const std::string& claim) { return claim == "scope" || claim == "scp"; };
    if (!roles.empty() && std::ranges::any_of(settings.claims.roles, isScope)) scopes.push_back(roles.front());
    return {.status = 403,
            .cause = std::move(cause),
            .headers = {bearerChallenge(settings, visit, "insufficient_scope", scopes)}};
}

std::string resourceMetadata(const AuthSettings& settings, const Visit& visit, std::string_view path) {
    // Clients ask for a token for `resource`, so an audience that is one of this server's URLs is the one to name.
    const auto base = visit.baseUrl();
    const auto own =
        std::ranges::find_if(settings.audiences, [&](auto& each) { return (each + "/").starts_with(base + "/"); });
    std::string document;
    json::Writer out(document);
    out.beginObject().key("resource").string(own != settings.audiences.end() ? *own : base + std::string(path));
    out.key("authorization_servers").beginArray().string(settings.issuer).endArray();
    out.key("bearer_methods_supported").raw(R"(["header"])");
    if (!settings.scopes.empty()) out.key("scopes_supported").strings(settings.scopes);
    out.endObject();
    return document;
}

}  // namespace howdah::host
