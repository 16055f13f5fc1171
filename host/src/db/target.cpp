#include "db/target.hpp"

#include <fmt/format.h>
#include <howdah/text.hpp>

#include <array>
#include <cstdlib>
#include <vector>

namespace howdah::host {
namespace {

using Options = Handle<PQconninfoOption, PQconninfoFree>;

// As start-up options these outrank the database's and the role's settings, and survive RESET ALL.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> pinnedSettings{{
    {"TimeZone", "UTC"},
    {"DateStyle", "ISO,MDY"},
    {"IntervalStyle", "postgres"},
    {"extra_float_digits", "1"},
    {"bytea_output", "hex"},
}};
/// With it, PostgreSQL stops a statement whose connection is gone, even if a cancel request was lost.
constexpr std::string_view checkInterval = "client_connection_check_interval";

void addMissing(std::map<std::string, std::string>& options, const Options& from, std::string_view only = {}) {
    for (const auto* option = from.get(); option != nullptr && option->keyword != nullptr; ++option) {
        const bool wanted = only.empty() || only == option->keyword;
        if (wanted && option->val != nullptr) options.emplace(option->keyword, option->val);
    }
}

PgConnection connectWith(const std::map<std::string, std::string>& options) {
    std::vector<const char*> keywords;
    std::vector<const char*> values;
    for (const auto& [keyword, value] : options) {
        keywords.push_back(keyword.c_str());
        values.push_back(value.c_str());
    }
    keywords.push_back(nullptr);
    values.push_back(nullptr);

    PgConnection connection(PQconnectdbParams(keywords.data(), values.data(), 0));
    if (PQstatus(connection.get()) != CONNECTION_OK) {
        throw DatabaseError(std::string(trim(PQerrorMessage(connection.get()))));
    }
    return connection;
}

}  // namespace

Target::Target(const std::string& url, const std::string& supervisor, Use use) : use_(use) {
    const Options parsed(PQconninfoParse(url.c_str(), nullptr));
    if (!parsed) throw std::invalid_argument("not a connection string");
    addMissing(options_, parsed);
    if (!supervisor.empty()) {
        std::map<std::string, std::string> own;
        addMissing(own, Options(PQconninfoParse(supervisor.c_str(), nullptr)));
        std::erase_if(options_, [](const auto& option) { return option.second.empty(); });
        options_.insert(own.begin(), own.end());
        catalogOnly_ = options_["user"] == own["user"];
    }
    const Options environment(PQconndefaults());
    addMissing(options_, environment, "options");
    addMissing(options_, environment, "connect_timeout");

    options_.insert({{"connect_timeout", "5"},
                     {"fallback_application_name", "howdah"},
                     {"keepalives_idle", "10"},
                     {"keepalives_interval", "5"},
                     {"keepalives_count", "3"}});
    options_["client_encoding"] = "UTF8";
    if (use == Use::pooler) return;
    for (const auto& setting : pinnedSettings)
        options_["options"] += fmt::format(" -c {}={}", setting.first, setting.second);
    if (use == Use::primary && options_.contains("host") && options_["host"].find(',') != std::string::npos)
        options_.emplace("target_session_attrs", "read-write");
}

std::string Target::pinningSql() {
    std::string sql = "select pg_catalog.set_config('client_encoding', 'UTF8', true)";
    for (const auto& setting : pinnedSettings)
        sql += fmt::format(", pg_catalog.set_config('{}', '{}', true)", setting.first, setting.second);
    return sql;
}

Target Target::as(const std::string& user, const std::string& password, const std::string& database) const {
    Target login = *this;
    login.options_["user"] = user;
    login.options_["password"] = password;
    // Left out, the database's name would follow the user's.
    if (!database.empty()) login.options_["dbname"] = database;
    if (options_.contains("user")) login.options_.emplace("dbname", options_.at("user"));
    // Left out or empty, these would fall back to the environment and the home folder.
    login.options_["sslcert"] = login.options_["sslkey"] = "/dev/null/none";
    login.options_["gssencmode"] = "disable";
    login.options_["options"] += " -c role=none";
    return login;
}

PgConnection Target::connect() const {
    if (use_ == Use::pooler) return connectWith(options_);
    auto checking = options_;
    checking["options"].insert(0, fmt::format("-c {}=500 ", checkInterval));
    try {
        return connectWith(checking);
    } catch (const DatabaseError& error) {
        // A server on Windows refuses that setting.
        if (std::string_view(error.what()).find(checkInterval) == std::string_view::npos) throw;
    }
    return connectWith(options_);
}

void Target::clearFormatVariables() {
    unsetenv("PGTZ");
    unsetenv("PGDATESTYLE");
}

}  // namespace howdah::host
