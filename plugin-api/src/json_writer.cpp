#include <howdah/json.hpp>

#include <algorithm>

namespace howdah::json {
Writer& Writer::key(std::string_view name) {
    string(name);
    out_ += ':';
    afterValue_ = false;
    return *this;
}

Writer& Writer::string(std::string_view text) {
    separate();
    Appender appender(out_);
    appendString(appender, text);
    return *this;
}

Writer& Writer::raw(std::string_view json) {
    separate();
    out_ += json;
    return *this;
}

Writer& Writer::open(char bracket) {
    separate();
    out_ += bracket;
    afterValue_ = false;
    return *this;
}

Writer& Writer::close(char bracket) {
    out_ += bracket;
    afterValue_ = true;
    return *this;
}

void Writer::separate() {
    if (afterValue_) out_ += ',';
    afterValue_ = true;
}

std::string canonical(Value value) {
    std::string text;
    Writer out(text);
    if (value.is(Kind::object)) {
        auto members = value.members();
        std::ranges::stable_sort(members, {}, &Member::key);
        out.beginObject();
        for (const auto& member : members) out.key(member.key).raw(canonical(member.value));
        out.endObject();
    } else if (value.is(Kind::array)) {
        out.beginArray();
        for (const auto& element : value.elements()) out.raw(canonical(element));
        out.endArray();
    } else if (value.is(Kind::string)) {
        out.string(value.string());
    } else {
        out.raw(value.text());
    }
    return text;
}

}  // namespace howdah::json
