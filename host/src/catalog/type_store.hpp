#pragma once

#include "db/blocking.hpp"

#include <howdah/type.hpp>

#include <unordered_map>
#include <vector>

namespace howdah::host {

/// The types that one catalog uses. Their addresses never change.
class TypeStore {
public:
    /// What composites' fields are called in JSON.
    enum class Names { camelCase, sql };

    /// Takes an array of oids. Run it with only pg_catalog on the search path.
    static const char* const query;

    /// Types that `known` has, and that have no fields, are taken from there. It must outlive this.
    explicit TypeStore(bool bigNumbersAsStrings, Names names = Names::camelCase, const TypeStore* known = nullptr)
        : bigNumbersAsStrings_(bigNumbersAsStrings), names_(names), known_(known) {}

    /// Reads the types that it lacks, with all that they are made of.
    void load(BlockingConnection& database, const std::vector<Oid>& oids);

    /// The same in steps: after want(), run `query` on each question and absorb its rows, until there is no question.
    void want(const std::vector<Oid>& oids) { wanted_.insert(wanted_.end(), oids.begin(), oids.end()); }
    std::optional<std::string> nextQuestion();
    void absorb(const PGresult* rows);

    /// The type must have been loaded.
    const Type* get(Oid oid) const { return &types_.at(oid); }
    bool bigNumbersAsStrings() const { return bigNumbersAsStrings_; }

private:
    /// The types that a type is made of.
    struct Links {
        Oid base = 0;
        Oid element = 0;
        std::vector<Oid> fields;
    };

    bool borrow(Oid oid);
    Links read(const PGresult* rows, int row);
    void link(Oid oid);

    bool bigNumbersAsStrings_;
    Names names_;
    const TypeStore* known_;
    std::unordered_map<Oid, Type> types_;
    std::vector<Oid> wanted_;
    std::unordered_map<Oid, Links> unlinked_;
};

/// The built-in types that most statements use.
std::vector<Oid> commonTypes();

Oid parseOid(std::string_view text);

}  // namespace howdah::host
