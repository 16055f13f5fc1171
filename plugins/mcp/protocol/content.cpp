#include "protocol/content.hpp"

#include <howdah/crypto.hpp>
#include <howdah/text.hpp>

namespace howdah::mcp {
namespace {

bool isComplete(const json::Object& block) {
    const auto type = block.string("type");
    const auto has = [](const json::Object& object, auto key) { return object.get(key).is(json::Kind::string); };
    if (type == "text") return has(block, "text");
    if (type == "image" || type == "audio") return has(block, "data") && has(block, "mimeType");
    if (type == "resource_link") return has(block, "uri") && has(block, "name");
    const auto resource = block.get("resource").members();
    return type == "resource" && has(resource, "uri") && (has(resource, "text") || has(resource, "blob"));
}

void writeMembers(json::Writer& out, const json::Object& members) {
    out.beginObject();
    for (const auto& member : members) {
        if (member.value.is(json::Kind::null)) continue;
        out.key(member.key);
        if (member.key == "resource") {
            writeMembers(out, member.value.members());
        } else if (member.key == "data" || member.key == "blob") {
            // PostgreSQL's encode() breaks Base64 into lines, which clients refuse.
            auto base64 = member.value.string();
            std::erase(base64, '\n');
            out.string(base64);
        } else {
            out.raw(member.value.text());
        }
    }
    out.endObject();
}

}  // namespace

void writeTextBlock(json::Writer& out, std::string_view text) {
    out.beginObject().key("type").string("text").key("text").string(text).endObject();
}

void writeMediaBlock(json::Writer& out, std::string_view bytes, std::string_view mediaType, std::string_view uri) {
    const auto kind = cut(mediaType, '/').first;
    if (kind == "image" || kind == "audio") {
        out.beginObject().key("type").string(kind).key("mimeType").string(mediaType);
        out.key("data").string(toBase64(bytes)).endObject();
        return;
    }
    out.beginObject().key("type").string("resource").key("resource").beginObject().key("uri").string(uri);
    out.key("mimeType").string(mediaType).key("blob").string(toBase64(bytes)).endObject().endObject();
}

bool writeBlock(json::Writer& out, json::Value block, Revision revision) {
    const auto members = block.members();
    if (block.is(json::Kind::string)) {
        writeTextBlock(out, block.string());
    } else if (!isComplete(members)) {
        return false;
    } else if (members.string("type") == "resource_link" && !hasStructure(revision)) {
        writeTextBlock(out, members.get("uri").string());
    } else {
        writeMembers(out, members);
    }
    return true;
}

std::vector<json::Value> itemsOf(std::string_view result) {
    const auto whole = json::parse(result).value.value_or(json::Value());
    auto items = whole.is(json::Kind::array) ? whole.elements() : std::vector{whole};
    std::erase_if(items, [](json::Value item) { return item.is(json::Kind::null); });
    return items;
}

}  // namespace howdah::mcp
