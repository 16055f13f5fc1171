#include <howdah/error.hpp>
#include <howdah/json.hpp>

namespace howdah {

std::string problemDocument(const Error& error) {
    std::string document;
    json::Writer out(document);
    out.beginObject().key("title").string(error.cause).key("status").number(error.status);
    out.optional("detail", error.sqlState).optional("sqlDetail", error.detail).optional("hint", error.fix);
    out.optional("reference", error.reference);
    if (!error.warnings.empty()) out.key("warnings").strings(error.warnings);
    out.endObject();
    return document;
}

}  // namespace howdah
