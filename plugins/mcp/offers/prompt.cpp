#include "offers/prompt.hpp"

#include "protocol/content.hpp"
#include "protocol/reply.hpp"

namespace howdah::mcp {
namespace {

json::Writer& beginMessage(json::Writer& out, std::string_view role = "user") {
    return out.beginObject().key("role").string(role).key("content");
}

/// An item is a message, a block or text. Anything else is the user's, as JSON.
void writeMessage(json::Writer& out, json::Value item, Revision revision) {
    const auto members = item.members();
    const auto role = members.string("role");
    const bool isMessage = (role == "user" || role == "assistant") && members.find("content");
    const auto content = isMessage ? members.get("content") : item;
    beginMessage(out, isMessage ? *role : "user");
    if (!writeBlock(out, content, revision)) writeTextBlock(out, content.text());
    out.endObject();
}

}  // namespace

Prompt::Prompt(const Routine& served) : Offer(served), description(served.annotation("mcp_prompt")->text) {
    if (description.empty()) description = served.prose.empty() ? served.name : served.prose;
    const Content content = contentOf(served);
    if (content == Content::nothing || (content == Content::bytes && mediaType.empty())) {
        throw Fault("A prompt needs a result that can be a message.",
                    "Return text, rows of role and content, or bytea with @mcp_media_type.");
    }
    define(description, [&](json::Writer& out, Revision) {
        out.key("arguments").beginArray();
        for (std::size_t i = 0; i < argumentNames.size(); ++i) {
            if (!takes(i)) continue;
            const Parameter& parameter = served.parameters[i];
            out.beginObject().key("name").string(argumentNames[i]).optional("description", parameter.description);
            out.key("required").boolean(!parameter.optional).endObject();
        }
        out.endArray();
    });
}

void Prompt::writeResult(const Message& request, std::string_view result, std::string& out) const {
    ResultReply reply(out, request);
    reply.out.key("description").string(description).key("messages").beginArray();
    if (!plain()) {
        for (const auto& item : itemsOf(result)) writeMessage(reply.out, item, request.revision);
    } else if (!result.empty()) {
        beginMessage(reply.out);
        if (contentOf(*routine) == Content::bytes) {
            writeMediaBlock(reply.out, result, mediaType, "prompt:" + name);
        } else {
            writeTextBlock(reply.out, result);
        }
        reply.out.endObject();
    }
    reply.out.endArray();
    reply.finish();
}

}  // namespace howdah::mcp
