#pragma once

#include "db/blocking.hpp"

#include <howdah/type.hpp>

#include <unordered_map>
#include <vector>

namespace howdah::host {

/// The types that one catalog uses. Their addresses never change.
class TypeStore {
public:
    explicit TypeStore(bool bigNumbersAsStrings) : bigNumbersAsStrings_(bigNumbersAsStrings) {}

    /// Reads the types that it lacks, with all that they are made of.
    void load(BlockingConnection& database, std::vector<Oid> oids);
    /// The type must have been loaded.
    const Type* get(Oid oid) const { return &types_.at(oid); }

private:
    struct Links;

    Links read(const PGresult* rows, int row);
    void link(Oid oid, std::unordered_map<Oid, Links>& pending);

    bool bigNumbersAsStrings_;
    std::unordered_map<Oid, Type> types_;
};

Oid parseOid(std::string_view text);

}  // namespace howdah::host
