#include "plan/plan.hpp"

#include "plan/layout_guard.hpp"
#include "values/to_literal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace howdah {
namespace {

using host::Signature;

/// Optional arguments multiply a routine's statements. Past this many, the rest are not kept.
constexpr std::size_t mostVariants = 64;

bool isGiven(const Signature::Slot& slot, const Plan::Values& values) {
    // A composite with no field given is a row of NULLs, unless it has a default.
    if (slot.flattened && !slot.hasDefault) return true;
    const auto own = std::span(values).subspan(slot.first, slot.count);
    return std::ranges::any_of(own, [](const auto& value) { return value.has_value(); });
}

const char* pointerTo(const std::optional<Literal>& value) {
    return value && *value ? (*value)->c_str() : nullptr;
}

bool usesToJson(const Result& result) {
    return std::ranges::any_of(result.columns, &Column::viaToJson);
}

/// Has PostgreSQL convert the columns that only it can.
std::string withToJson(const std::string& sql, const Result& result) {
    if (!usesToJson(result)) return sql;
    std::vector<std::string> names;
    std::vector<std::string> outputs;
    for (const auto& column : result.columns) {
        const auto& name = names.emplace_back(fmt::format("c{}", names.size()));
        outputs.push_back(column.viaToJson ? fmt::format("pg_catalog.to_json({})", name) : name);
    }
    return fmt::format("with howdah_rows({}) as ({}\n) select {} from howdah_rows", fmt::join(names, ", "), sql,
                       fmt::join(outputs, ", "));
}

}  // namespace

Plan::Plan(const Routine& routine, std::optional<Signature> signature, host::Policy policy, Interceptors interceptors)
    : routine_(routine),
      signature_(std::move(signature)),
      policy_(std::move(policy)),
      interceptors_(std::move(interceptors)),
      content_(contentOf(routine)) {
    for (const auto& step : routine.steps) {
        const bool byName = step.result.columns.size() > 1 && !step.declared && !usesToJson(step.result);
        formats_.emplace_back(step.result, byName);
        if (!signature_) statements_.emplace_back(wrap(step.sql, step), step.parameterTypes, !step.declared);
    }
    std::vector<const Type*> argumentTypes;
    if (signature_) {
        std::vector<bool> all;
        for (const auto& slot : signature_->slots) {
            all.push_back(slot.count > 0);
            argumentTypes.push_back(slot.type);
        }
        statements_.push_back(makeCall(all));
    }
    if (!routine.begin.empty()) begin_.emplace(routine.begin);
    guard_ = host::layoutGuard(routine, std::move(argumentTypes));
}

std::string Plan::wrap(const std::string& sql, const Step& step) const {
    auto converted = withToJson(sql, step.result);
    if (!routine_.readOnly() || !step.wrappable || &step != &routine_.steps.front()) return converted;
    // An advisory lock outlives the ROLLBACK between two calls of a batch. This OFFSET of zero is worked out before
    // the query runs, and frees such a lock for far less than a statement of its own would cost.
    return fmt::format("select * from ({}\n) howdah_call offset (pg_catalog.pg_advisory_unlock_all() is null)::int",
                       converted);
}

host::Statement Plan::makeCall(const std::vector<bool>& given) const {
    auto call = writeCall(*signature_, routine_, given);
    return host::Statement(wrap(call.sql, routine_.steps.front()), std::move(call.types));
}

std::vector<host::Command> Plan::commands(const Values& values, Storage& storage) const {
    std::vector<host::Command> commands;
    if (signature_) {
        commands.push_back(callCommand(values, storage));
        return commands;
    }
    for (std::size_t i = 0; i < statements_.size(); ++i) {
        auto& command = commands.emplace_back(host::Command{&statements_[i]});
        for (const auto index : routine_.steps[i].parameters) command.values.push_back(pointerTo(values[index]));
    }
    return commands;
}

host::Command Plan::callCommand(const Values& values, Storage& storage) const {
    host::Command command;
    command.values.reserve(signature_->slots.size());
    for (const auto& slot : signature_->slots) {
        if (!isGiven(slot, values)) continue;
        if (!slot.flattened) {
            command.values.push_back(pointerTo(values[slot.first]));
            continue;
        }
        std::vector<Literal> fields;
        for (std::size_t i = 0; i < slot.count; ++i) fields.push_back(values[slot.first + i].value_or(Literal()));
        command.values.push_back(storage.literals.emplace_front(host::rowLiteral(fields)).c_str());
    }
    const bool all = command.values.size() == statements_.front().types.size();
    command.statement = all ? &statements_.front() : &variant(values, storage);
    return command;
}

const host::Statement& Plan::variant(const Values& values, Storage& storage) const {
    std::vector<bool> given;
    for (const auto& slot : signature_->slots) given.push_back(isGiven(slot, values));

    const std::lock_guard lock(variantsMutex_);
    if (const auto known = variants_.find(given); known != variants_.end()) return known->second;
    if (variants_.size() < mostVariants) return variants_.emplace(given, makeCall(given)).first->second;
    storage.statement = makeCall(given);
    storage.statement->prepared = false;
    return *storage.statement;
}

std::vector<std::size_t> Plan::parametersAt(std::size_t step, std::size_t number, const Values& values) const {
    if (!signature_) {
        const auto& used = routine_.steps[step].parameters;
        if (number >= 1 && number <= used.size()) return {used[number - 1]};
        return {};
    }
    for (const auto& slot : signature_->slots) {
        if (!isGiven(slot, values) || --number != 0) continue;
        std::vector<std::size_t> indexes;
        for (auto i = slot.first; i < slot.first + slot.count; ++i) {
            if (values[i]) indexes.push_back(i);
        }
        return indexes;
    }
    return {};
}

bool Plan::bypassed(const Values& values) const {
    return signature_ && signature_->strict && std::ranges::any_of(signature_->slots, [&](const auto& slot) {
               return !slot.flattened && isGiven(slot, values) && pointerTo(values[slot.first]) == nullptr;
           });
}

}  // namespace howdah
