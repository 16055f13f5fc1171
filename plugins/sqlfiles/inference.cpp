#include "inference.hpp"

#include "pg_query.hpp"

#include <howdah/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace howdah::sqlfiles {
namespace {

bool endsTransaction(const Statement& statement) {
    if (statement.firstWord == "rollback") return std::ranges::count(words(lower(statement.sql)), "to") == 0;
    return isOneOf(statement.firstWord, "commit end abort") ||
           (statement.firstWord == "prepare" && statement.secondWord == "transaction");
}

class Inference {
public:
    Inference(const Script& script, Routine& routine, Inspector& database)
        : script_(script), routine_(routine), database_(database) {
        for (const auto& parameter : routine.parameters) declared_.push_back(parameter.type);
    }

    void run() {
        if (script_.flaw) throw Fault(*script_.flaw);
        routine_.keyed = script_.statements.size() > 1;
        std::vector<Step> steps;
        for (std::size_t i = 0; i < script_.statements.size(); ++i) {
            if (!takeTransactionControl(i)) steps.push_back(stepFor(i));
        }
        if (steps.empty()) throw Fault("The file has nothing to run.", "Add a statement.");
        routine_.steps = std::move(steps);
        for (auto& parameter : routine_.parameters) {
            if (parameter.type == nullptr) parameter.type = database_.findType("text");
        }
        routine_.transaction = transaction();
        if (routine_.endpoint.verb.empty()) routine_.endpoint.verb = verb();
    }

private:
    /// The host opens and commits the transaction, so the file's own BEGIN and COMMIT are taken out.
    bool takeTransactionControl(std::size_t index) {
        const Statement& statement = script_.statements[index];
        if (index == 0 && statement.opensTransaction()) {
            const bool plain = words(statement.sql).size() <= 2 && statement.secondWord != "deferrable";
            if (!plain) routine_.begin = statement.sql;
            return true;
        }
        if (statement.firstWord == "set" && statement.secondWord == "transaction" && traits_.empty()) {
            const auto modes =
                statement.sql.substr(lower(statement.sql).find("transaction") + statement.secondWord.size());
            routine_.begin = (routine_.begin.empty() ? "begin" : routine_.begin) + modes;
            return true;
        }
        const bool commits = isOneOf(statement.firstWord, "commit end") && words(statement.sql).size() <= 2;
        if (commits && index + 1 == script_.statements.size()) return true;
        if (statement.opensTransaction() || endsTransaction(statement)) {
            throw script_.faultIn(
                statement, 1, "A file is one transaction, which " + upper(statement.firstWord) + " here would break.",
                "Keep only a BEGIN at the start and a COMMIT at the end, or call a procedure.");
        }
        if (statement.firstWord == "copy") {
            throw script_.faultIn(statement, 1, "COPY cannot be served.", "Use SELECT with @raw, or INSERT.");
        }
        return false;
    }

    const Annotation* annotationOf(std::size_t index, std::string_view name) const {
        const Annotation* last = nullptr;
        for (const auto& each : routine_.annotations) {
            if (each.statement == index && each.name == name) last = &each;
        }
        return last;
    }

    Step stepFor(std::size_t index) {
        const Statement& statement = script_.statements[index];
        const Traits& traits = traits_.emplace_back(traitsOf(statement.sql));
        Step step{.sql = statement.sql, .parameters = statement.parameters, .result = routine_.steps[index].result};
        step.wrappable = isOneOf(traits.type, "SelectStmt InsertStmt UpdateStmt DeleteStmt") && !traits.writesInWith;
        describe(statement, annotationOf(index, "returns"), step);

        const auto width = step.result.columns.size();
        step.result.set = width > 0;
        step.result.row = width == 0 ? Result::Row::none : (width == 1 ? Result::Row::value : Result::Row::object);
        if (routine_.keyed) giveKey(index, step);
        return step;
    }

    void describe(const Statement& statement, const Annotation* returns, Step& step) {
        for (const auto index : step.parameters)
            step.parameterTypes.push_back(declared_[index] != nullptr ? declared_[index]->oid : 0);
        auto description = database_.describe(step.sql, step.parameterTypes);
        if (description.refusal) {
            if (returns == nullptr || isOneOf(description.refusal->sqlState, "42601 55P03"))
                throw faultFor(statement, *description.refusal);
            step.declared = true;
            step.wrappable = false;
        }
        for (std::size_t i = 0; i < description.parameters.size() && i < step.parameters.size(); ++i) {
            const Type* inferred = description.parameters[i];
            if (inferred->kind == Type::Kind::record || inferred->kind == Type::Kind::unusable) {
                throw faultFor(statement,
                               {.sqlState = "42P18", .message = "a parameter has the type " + inferred->sqlName});
            }
            step.parameterTypes[i] = inferred->oid;
            // Each statement reads the value as its own type. Callers are shown the one that says most.
            const Type*& shown = routine_.parameters[step.parameters[i]].type;
            if (shown == nullptr || shown->kind == Type::Kind::text) shown = inferred;
        }
        step.result.columns = std::move(description.columns);
        if (returns != nullptr) applyReturns(*returns, step);
    }

    Fault faultFor(const Statement& statement, const Description::Refusal& refusal) const {
        std::string fix = refusal.hint.empty() ? "Correct the SQL." : refusal.hint;
        if (isOneOf(refusal.sqlState, "42P18 42P08")) fix = "Say its type, with a cast or as in @param id type is int.";
        if (refusal.sqlState == "42P01" && routine_.keyed) fix += " If an earlier statement makes it, add @returns.";
        return script_.faultIn(statement, refusal.position, fmt::format("{} ({}).", refusal.message, refusal.sqlState),
                               fix);
    }

    void applyReturns(const Annotation& returns, Step& step) {
        const Type* type = database_.findType(returns.text);
        if (type == nullptr) {
            throw Fault("There is no type \"" + returns.text + "\".", "Name a type, or void, after @returns.",
                        returns.line);
        }
        std::vector<Column> columns;
        for (const auto& field : type->fields) columns.push_back({field.sqlName, field.name, field.type});
        if (columns.empty() && type->kind != Type::Kind::nothing)
            columns.push_back({.sqlName = "?column?", .type = type});

        const auto baseOid = [](const Column& column) { return column.type->baseOid; };
        auto& actual = step.result.columns;
        if (!step.declared && !columns.empty() && !std::ranges::equal(columns, actual, {}, baseOid, baseOid)) {
            throw Fault("The statement's columns are not those of " + type->sqlName + ".",
                        "Correct or remove @returns.", returns.line);
        }
        for (std::size_t i = 0; i < columns.size() && !step.declared; ++i) columns[i].sqlName = actual[i].sqlName;
        actual = std::move(columns);
    }

    void giveKey(std::size_t index, Step& step) {
        constexpr std::string_view silent =
            "savepoint release rollback set reset do discard lock listen unlisten notify deallocate";
        step.skipped = annotationOf(index, "skip") != nullptr || isOneOf(script_.statements[index].firstWord, silent);
        if (step.skipped) return;
        step.key = fmt::format("result{}", keys_.size() + 1);
        const Annotation* named = annotationOf(index, "result");
        if (named != nullptr) {
            const auto parts = words(named->text);
            if (parts.size() > 2 || (parts.size() == 2 && !equalsIgnoringCase(parts[0], "is"))) {
                throw Fault("@result takes one name.", "Write it as in: @result totals.", named->line);
            }
            step.key = parts.back();
        }
        if (!keys_.insert(step.key).second) {
            throw Fault("Two results have the key \"" + step.key + "\".", "Name one otherwise with @result.",
                        named != nullptr ? named->line : 0);
        }
    }

    Transaction transaction() {
        const auto onlyReads = [&](const Traits& traits) {
            return traits.type == "SelectStmt" && !traits.writesInWith && !traits.locksOrCreates &&
                   std::ranges::none_of(traits.functions,
                                        [&](auto& name) { return database_.hasVolatileOverload(name); });
        };
        if (routine_.begin.empty() && std::ranges::all_of(traits_, onlyReads)) return Transaction::readOnly;
        const Statement& first = script_.statements.front();
        const bool commitsByItself =
            isOneOf(first.firstWord, "call do vacuum reindex cluster") ||
            (isOneOf(first.firstWord, "create drop alter") && isOneOf("concurrently", lower(first.sql)));
        return !routine_.keyed && commitsByItself ? Transaction::own : Transaction::readWrite;
    }

    std::string verb() const {
        const auto any = [&](auto test) { return std::ranges::any_of(traits_, test); };
        if (any([](const Traits& traits) { return traits.type == "DoStmt"; })) return "POST";
        if (any(&Traits::deletes)) return "DELETE";
        if (any(&Traits::updates)) return "POST";
        if (any(&Traits::inserts)) return "PUT";
        return routine_.readOnly() ? "GET" : "POST";
    }

    const Script& script_;
    Routine& routine_;
    Inspector& database_;
    /// The types that @param lines gave, or null.
    std::vector<const Type*> declared_;
    std::vector<Traits> traits_;
    std::set<std::string> keys_;
};

}  // namespace

void infer(const Script& script, Routine& routine, Inspector& database) {
    Inference(script, routine, database).run();
}

}  // namespace howdah::sqlfiles
