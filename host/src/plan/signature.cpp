#include "plan/signature.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

namespace howdah::host {

CallText writeCall(const Signature& signature, const Routine& routine, const std::vector<bool>& given) {
    CallText call;
    std::vector<std::string> arguments;
    for (std::size_t i = 0; i < signature.slots.size(); ++i) {
        const auto& slot = signature.slots[i];
        // Every argument has its declared type exactly, so that no other overload can be chosen.
        std::string value;
        if (given[i]) {
            const Type* sent = slot.flattened ? slot.type : routine.parameters[slot.first].type;
            call.types.push_back(sent->oid);
            value = fmt::format("${}", call.types.size());
            if (sent != slot.type) value += "::pg_catalog.text::" + slot.type->sqlName;
        } else if (!slot.hasDefault) {
            value = "null::" + slot.type->sqlName;
        } else if (signature.positional) {
            value = fmt::format("({})::{}", slot.defaultSql, slot.type->sqlName);
        } else {
            continue;
        }
        if (!signature.positional) value.insert(0, enquote(slot.name, '"') + " => ");
        arguments.push_back(slot.variadic ? "variadic " + value : value);
    }
    call.sql = fmt::format("{}({})", signature.opening, fmt::join(arguments, ", "));
    return call;
}

}  // namespace howdah::host
