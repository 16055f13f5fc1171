#include "comments/rule.hpp"

#include "auth/passwords.hpp"
#include "auth/verdict.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace howdah::host {
namespace {

using Form = Keyword::Form;

BasicAuth& basicOf(const Use& use) {
    auto& basic = use.draft.policy.basic;
    return basic ? *basic : basic.emplace();
}

void applyBasicAuth(const Use& use) {
    BasicAuth& basic = basicOf(use);
    auto parts = split(use.line.text, " \t");
    // As a setting it is written: basic_auth = true name hash.
    if (parts.size() % 2 == 1) parts.erase(parts.begin());
    if (parts.empty()) return;
    if (!isPasswordHash(std::string(parts[1]))) {
        use.refuse("@basic_auth has something other than a password hash after the user's name.",
                   "Make one with: howdah hash-password");
    }
    basic.hashes[std::string(parts[0])] = parts[1];
}

Description describe(const Use& use, const std::string& sql, const std::vector<Oid>& types) {
    auto description = use.database.describe(sql, types);
    if (description.refusal) {
        use.refuse(fmt::format("The query of {} is wrong: {}.", use.line.name, description.refusal->message),
                   "Correct it. If the line is prose, reword it.");
    }
    if (description.columns.empty() || description.parameters.size() != types.size()) {
        use.refuse(fmt::format("The query of {} must return a value, and use no other parameters.", use.line.name),
                   "Correct it.");
    }
    return description;
}

void applyCommand(const Use& use) {
    const std::vector<Oid> types{oids::text, oids::text, oids::boolean, oids::text, oids::text};
    auto columns = describe(use, use.line.text, types).columns;
    checkVerdictColumns(columns);
    basicOf(use).command = {Statement(use.line.text, types),
                            {.row = Result::Row::object, .columns = std::move(columns)}};
}

Rule flagRule(std::vector<std::string> names, void (*set)(Draft&, bool), bool setting) {
    auto example = "@" + names.front();
    return {.keyword = {std::move(names), Form::flag, std::move(example)},
            .apply = [set](const Use& use) { set(use.draft, use.on()); },
            .setting = setting,
            .guards = true};
}

}  // namespace

std::vector<Rule> identityRules() {
    return {
        flagRule(
            {"user_context"}, [](Draft& draft, bool on) { draft.policy.userInContext = on; }, true),
        flagRule(
            {"user_parameters", "user_params"}, [](Draft& draft, bool on) { draft.userParameters = on; }, true),
        flagRule(
            {"security_sensitive", "sensitive", "security"}, [](Draft& draft, bool) { draft.policy.sensitive = true; },
            false),
        flagRule(
            {"login", "signin"}, [](Draft& draft, bool) { draft.policy.login = true; }, false),
        flagRule(
            {"logout", "signout"}, [](Draft& draft, bool) { draft.policy.logout = true; }, false),
        {.keyword = {{"basic_auth", "basic_authentication"}, Form::optionalText, "@basic_auth name $y$..."},
         .apply = applyBasicAuth,
         .accepts =
             [](std::string_view text) {
                 const auto parts = split(text, " \t");
                 return parts.size() <= 3 && (parts.size() % 2 == 0 || isOneOf(parts.front(), "true"));
             },
         .setting = true,
         .guards = true},
        {.keyword = {{"basic_auth_realm", "basic_authentication_realm", "realm"},
                     Form::word,
                     "@basic_auth_realm reports"},
         .apply = [](const Use& use) { basicOf(use).realm = use.line.text; },
         .setting = true},
        {.keyword = {{"basic_auth_command", "basic_authentication_command", "challenge_command"},
                     Form::text,
                     "@basic_auth_command select * from check_login($1, $2)"},
         .apply = applyCommand,
         .acceptsBare = [](const Routine&, std::string_view) { return true; },
         .setting = true,
         .guards = true},
    };
}

void resolveParameter(const Use& use, std::size_t parameter) {
    Derivation derivation{parameter};
    std::string sql;
    std::vector<Oid> types;
    for (std::string_view rest = use.line.text; !rest.empty();) {
        const auto close = rest.starts_with('{') ? rest.find('}') : std::string_view::npos;
        const auto input =
            close != std::string_view::npos ? use.routine.findParameter(rest.substr(1, close - 1)) : std::nullopt;
        const auto length = input ? close + 1 : std::min(rest.find('{', 1), rest.size());
        if (input) {
            derivation.inputs.push_back(*input);
            const Type* type = use.routine.parameters[*input].type;
            types.push_back(type != nullptr ? type->oid : 0);
        }
        sql += input ? fmt::format(" ${} ", types.size()) : std::string(rest.substr(0, length));
        rest.remove_prefix(length);
    }
    describe(use, sql, types);
    derivation.query.emplace(std::move(sql), std::move(types));
    use.routine.parameters[parameter].origin = Parameter::Origin::query;
    use.draft.policy.derivations.push_back(std::move(derivation));
}

}  // namespace howdah::host
