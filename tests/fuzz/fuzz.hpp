#pragma once

#include <howdah/json.hpp>
#include <howdah/routine.hpp>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <deque>

/// Defines a target's entry point. The body that follows gets each input as `input`.
#define HOWDAH_FUZZ                                                                     \
    void fuzz(std::string_view input);                                                  \
    extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) { \
        fuzz({reinterpret_cast<const char*>(data), size});                              \
        return 0;                                                                       \
    }                                                                                   \
    void fuzz(std::string_view input)

namespace howdah {

inline void require(bool holds, const char* property) {
    if (holds) return;
    std::fprintf(stderr, "It does not hold that %s.\n", property);
    std::abort();
}

inline bool isJson(std::string_view text) {
    return json::parse(text).value.has_value();
}

/// A parameter of each kind of type that has code of its own.
inline const Routine& sampleRoutine() {
    using Kind = Type::Kind;
    static std::deque<Type> types;
    static const Routine routine = [] {
        Routine made{.place = "sample", .name = "sample", .steps = {{}}};
        const auto add = [&](const std::string& name, Type type) {
            made.parameters.push_back(
                {.sqlName = "_" + name, .name = name, .type = &types.emplace_back(std::move(type)), .optional = true});
            return &types.back();
        };
        const Type* text = add("text", {.kind = Kind::text});
        const Type* integer = add("id", {.kind = Kind::integer});
        const Type* moment = add("at", {.kind = Kind::timestamp});
        const Type* texts = add("tags", {.kind = Kind::array, .element = text});
        const Type* row = add("row", {.kind = Kind::composite,
                                      .fields = {{"n", "n", integer}, {"at", "at", moment}, {"tags", "tags", texts}}});
        add("rows", {.kind = Kind::array, .element = row});
        add("zoned", {.kind = Kind::timestampTz});
        add("doc", {.kind = Kind::json});
        add("flag", {.kind = Kind::boolean});
        add("record", {.kind = Kind::record});
        add("pairs", {.pairs = true});
        return made;
    }();
    return routine;
}

}  // namespace howdah
