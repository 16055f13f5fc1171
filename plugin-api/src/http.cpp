#include <howdah/http.hpp>
#include <howdah/text.hpp>

namespace howdah {

std::optional<std::string_view> Request::header(std::string_view name) const {
    for (const auto& field : headers) {
        if (field.name.size() == name.size() && equalsIgnoringCase(field.name, name)) return field.value;
    }
    return std::nullopt;
}

bool Request::mayBeJson() const {
    const auto declared = header("Content-Type");
    if (!declared || *declared == "application/json") return true;
    const auto type = lower(trim(cut(*declared, ';').first));
    return type == "application/json" || type.ends_with("+json");
}

Failure onlyGet(const Request& request) {
    if (request.method == "GET" || request.method == "HEAD") return std::nullopt;
    return Error{.status = 405, .cause = "This path takes GET.", .headers = {{"Allow", "GET, HEAD"}}};
}

void Response::fail(const Error& error) {
    status = error.status;
    contentType = "application/problem+json";
    headers = error.headers;
    body = problemDocument(error);
}

}  // namespace howdah
