#include "http/cors.hpp"

namespace howdah::host {

bool applyCors(const Request& request, const SitePolicy& sites, Responder& responder) {
    if (!sites.allowsOrigins()) return false;
    auto& headers = responder.standingHeaders;
    headers.push_back({"Vary", "Origin"});
    const auto origin = request.header("Origin");
    if (!origin || !sites.allowsOrigin(*origin)) return false;
    headers.push_back({"Access-Control-Allow-Origin", std::string(*origin)});
    headers.push_back({"Access-Control-Allow-Credentials", "true"});

    const auto method = request.header("Access-Control-Request-Method");
    if (request.method != "OPTIONS" || !method) {
        headers.push_back({"Access-Control-Expose-Headers",
                           "Content-Disposition, ETag, Mcp-Session-Id, Retry-After, WWW-Authenticate, X-Request-Id"});
        return false;
    }
    headers.push_back({"Access-Control-Allow-Methods", std::string(*method)});
    if (const auto wanted = request.header("Access-Control-Request-Headers")) {
        headers.push_back({"Access-Control-Allow-Headers", std::string(*wanted)});
    }
    headers.push_back({"Access-Control-Max-Age", "600"});
    responder.response.status = 204;
    return true;
}

}  // namespace howdah::host
