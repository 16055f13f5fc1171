#include "conversation/questions.hpp"

#include <howdah/schema.hpp>
#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::mcp {
namespace {

constexpr std::string_view elicitation = "elicitation/create";
constexpr std::string_view ownPrefix = "howdah.";

Error stopped(std::string cause) {
    return {.status = 400, .cause = std::move(cause) + " Nothing was run."};
}

/// A form with one field, or with none.
Question form(std::string_view message, std::string_view field = {}, const Parameter* parameter = nullptr) {
    Question question{std::string(elicitation)};
    json::Writer out(question.params);
    out.beginObject().key("message").string(message).key("requestedSchema").beginObject().key("type").string("object");
    out.key("properties").beginObject();
    if (parameter != nullptr) schema::writeInput(out.key(field), *parameter);
    out.endObject();
    if (parameter != nullptr && !parameter->optional) out.key("required").strings(std::array{field});
    out.endObject().endObject();
    return question;
}

/// Names and values are written as JSON, so that none can pass for another line of the question.
std::string confirmationOf(const Offer& offer, const std::vector<Argument>& arguments) {
    auto text = offer.confirmation.value_or("");
    if (text.empty()) text = fmt::format("Run {}?", offer.title.empty() ? offer.name : offer.title);
    for (const auto& argument : arguments) {
        text += fmt::format("\n{}: ", asKey(argument.name));
        if (argument.text) json::Writer(text).string(*argument.text);
        if (!argument.text) text += json::canonical(json::Value(argument.view));
    }
    return text;
}

bool isAccepted(const std::string& answer) {
    return json::Value(answer).members().string("action") == "accept";
}

}  // namespace

bool isOwnKey(std::string_view key) {
    return key.starts_with(ownPrefix);
}

Failure prepareCall(const Offer& offer, const Answers& answers, std::vector<Argument>& arguments, Questions& open) {
    for (const auto& ask : offer.asks) {
        const std::string& name = offer.argumentNames[ask.parameter];
        if (std::ranges::count(arguments, name, &Argument::name) > 0) {
            return stopped(fmt::format("Parameter \"{}\" is for the user to give, so leave it out.", name));
        }
        const auto key = fmt::format("{}ask.{}", ownPrefix, name);
        const auto answer = answers.find(key);
        if (answer == answers.end()) {
            open[key] = form(ask.question, name, &offer.routine->parameters[ask.parameter]);
        } else if (!isAccepted(answer->second)) {
            return stopped("The user did not answer.");
        } else if (const auto value = json::Value(answer->second).members().get("content").members().find(name)) {
            arguments.push_back({name, Argument::Form::json, value->text()});
        }
    }
    if (!open.empty() || !offer.confirmation) return std::nullopt;
    const auto answer = answers.find(confirmKey);
    if (answer != answers.end())
        return isAccepted(answer->second) ? Failure() : stopped("The user did not confirm the call.");
    open[confirmKey] = form(confirmationOf(offer, arguments));
    return std::nullopt;
}

Questions questionsIn(const Error& raised) {
    Questions questions;
    for (const auto& member : json::parse(raised.cause).value.value_or(json::Value()).members()) {
        const auto request = member.value.members();
        const auto method = request.string("method").value_or("");
        const auto params = request.find("params").value_or(json::Value("{}"));
        const bool known = method == elicitation || method == "sampling/createMessage" || method == "roots/list";
        if (!known || !params.is(json::Kind::object) || isOwnKey(member.key)) return {};
        questions[member.key] = {method, std::string(params.text())};
    }
    return questions;
}

std::string missingCapabilities(const Questions& questions, json::Value capabilities, Revision revision) {
    std::map<std::string_view, std::string> missing;
    for (const auto& entry : questions) {
        const Question& question = entry.second;
        const auto name = cut(question.method, '/').first;
        const auto declared = capabilities.members().get(name);
        if (!declared.is(json::Kind::object)) missing.emplace(name, "{}");
        if (question.method != elicitation) continue;
        // A client that names no mode has forms.
        const auto modes = declared.members();
        const bool byUrl = json::Value(question.params).members().string("mode") == "url";
        const bool able = byUrl ? modes.find("url").has_value() : modes.find("form") || !modes.find("url");
        if (!able || !hasStructure(revision)) missing[name] = byUrl ? R"({"url":{}})" : R"({"form":{}})";
    }
    if (missing.empty()) return {};
    std::string text;
    json::Writer out(text);
    out.beginObject();
    for (const auto& entry : missing) out.key(entry.first).raw(entry.second);
    out.endObject();
    return text;
}

}  // namespace howdah::mcp
