#include "conversation/completion.hpp"

#include "protocol/content.hpp"

#include <fmt/format.h>

#include <set>

namespace howdah::mcp {
namespace {

constexpr std::size_t mostValues = 100;

std::optional<std::size_t> typedParameter(const Offer& completer) {
    for (std::size_t i = 0; i < completer.argumentNames.size(); ++i) {
        if (completer.takes(i)) return i;
    }
    return std::nullopt;
}

std::vector<std::string> labelsStartingWith(const Type& type, const std::string& typed) {
    auto labels = type.kind == Type::Kind::boolean ? std::vector<std::string>{"true", "false"} : type.labels;
    std::erase_if(labels, [&](const auto& label) { return !lower(label).starts_with(lower(typed)); });
    return labels;
}

/// The first parameter gets what has been typed, and the others the arguments of their names, or else NULL.
std::vector<Argument> argumentsFor(const Offer& completer, const std::string& typed, const json::Object& settled) {
    const auto first = typedParameter(completer).value_or(0);
    std::vector<Argument> arguments{{completer.argumentNames[first], Argument::Form::text, {}, typed}};
    for (auto i = first + 1; i < completer.argumentNames.size(); ++i) {
        auto value = settled.string(completer.argumentNames[i]);
        if (!completer.takes(i) || (!value && completer.routine->parameters[i].optional)) continue;
        arguments.push_back({completer.argumentNames[i], Argument::Form::text, {}, std::move(value)});
    }
    return arguments;
}

}  // namespace

void Completions::add(const Routine& routine, Report& report) {
    const Offer completer(routine);
    const Result& result = routine.steps.front().result;
    const bool fits = routine.readOnly() && !routine.keyed && contentOf(routine) == Content::json &&
                      result.columns.size() == 1 && typedParameter(completer) && !completer.converses();
    if (!fits) {
        throw Fault(
            "It runs at every keystroke, so it must be read-only, ask nothing, take the text so far and give a list.",
            "Declare it as in: f(typed text) returns setof text stable.");
    }
    for (const auto& line : routine.annotations) {
        for (const auto word : words(line.name == "mcp_complete" ? std::string_view(line.text) : "")) {
            const Routine& rival = *completers_.try_emplace(lower(word), completer).first->second.routine;
            if (&rival == &routine) continue;
            const auto fault = [&](const Routine& other) {
                return Fault(fmt::format("It and {} both complete {}.", other.place, word),
                             "Name the routine too, as in @mcp_complete plan_trip.city.");
            };
            report.fault(rival.place, fault(routine));
            throw fault(rival);
        }
    }
}

const Offer* Completions::completerOf(const Offer& offer, std::size_t parameter) const {
    for (const auto& owner : {offer.name + ".", std::string()}) {
        for (const auto& name : {offer.argumentNames[parameter], offer.routine->parameters[parameter].sqlName}) {
            if (const auto entry = completers_.find(lower(owner + name)); entry != completers_.end())
                return &entry->second;
        }
    }
    return nullptr;
}

void Completions::checkUse(std::span<const Offer* const> offers, Report& report) const {
    if (completers_.empty()) return;
    std::set<const Offer*> used;
    for (const Offer* offer : offers) {
        for (std::size_t i = 0; i < offer->argumentNames.size(); ++i) used.insert(completerOf(*offer, i));
    }
    for (const auto& entry : completers_) {
        if (used.contains(&entry.second)) continue;
        report.warn(entry.second.routine->place,
                    fmt::format("No prompt or resource template has an argument {}.", entry.first),
                    "Correct the @mcp_complete line. MCP does not complete a tool's arguments.");
    }
}

void Completions::appendListings(std::vector<Listing>& listings) const {
    for (const auto& entry : completers_) listings.push_back({"completion", entry.first, entry.second.routine});
}

Answer Completions::complete(const Context& context, const Offer& offer, std::optional<std::size_t> parameter) const {
    const auto typed = context.request.params.get("argument").members().string("value").value_or("");
    const Offer* completer = parameter ? completerOf(offer, *parameter) : nullptr;
    std::vector<std::string> values;
    if (completer != nullptr) {
        if (const Failure failure = co_await context.session.admit(*completer->routine)) co_return refusal(*failure);
        std::string result;
        Call call(*completer->routine, result);
        call.arguments =
            argumentsFor(*completer, typed, context.request.params.get("context").members().get("arguments").members());
        call.parameterNames = completer->argumentNames;
        call.conduct = context.conduct();
        const Outcome outcome = co_await context.session.execute(call);
        if (outcome.failure) co_return context.failed(*outcome.failure);
        for (const auto& item : itemsOf(result)) {
            const auto row = item.members();
            values.push_back((row.size() == 1 ? row.front().value : item).string());
        }
    } else if (parameter) {
        values = labelsStartingWith(*offer.routine->parameters[*parameter].type, typed);
    }

    const auto total = values.size();
    values.resize(std::min(total, mostValues));
    ResultReply reply(context.out, context.request);
    reply.out.key("completion").beginObject().key("values").strings(values);
    reply.out.key("total")
        .number(static_cast<std::int64_t>(total))
        .key("hasMore")
        .boolean(total > mostValues)
        .endObject();
    reply.finish();
    co_return std::nullopt;
}

}  // namespace howdah::mcp
