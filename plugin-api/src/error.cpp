#include <howdah/error.hpp>
#include <howdah/json.hpp>
#include <howdah/settings.hpp>

namespace howdah {

Error resultTooLarge(std::size_t cap) {
    return {.status = 400,
            .cause = "The result is larger than the cap of " + formatSize(cap) + ".",
            .fix = "Ask for fewer rows or columns, as with a filter or a LIMIT."};
}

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
