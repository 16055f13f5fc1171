#pragma once

#include "catalog/type_store.hpp"
#include "comments/draft.hpp"
#include "db/blocking.hpp"

#include <set>
#include <string>
#include <vector>

namespace howdah::host {

/// Which of the database's routines count.
struct DiscoveryFilter {
    /// Names, in which `*` stands for any run of characters. With no `schemas`, all count.
    std::vector<std::string> schemas;
    std::vector<std::string> excludedSchemas;
    std::vector<std::string> trustedOwners;
};

/// A comment makes code run with the pool's rights, so only what these roles own counts.
std::set<Oid> readTrustedOwners(BlockingConnection& database, const DiscoveryFilter& filter);

std::string readDatabaseComment(BlockingConnection& database);

/// The functions and procedures that have a comment.
std::vector<Draft> discoverRoutines(BlockingConnection& database, TypeStore& types, const DiscoveryFilter& filter,
                                    const std::set<Oid>& trustedOwners);

/// Changes whenever something that a catalog is made from has, and costs little to ask for again and again.
class SchemaVersion {
public:
    void read(BlockingConnection& database);
    const std::string& objects() const { return objects_; }
    /// Only the settings that this role's new sessions start with.
    const std::string& settings() const { return settings_; }

private:
    std::string snapshot_;
    std::string objects_;
    std::string settings_;
};

}  // namespace howdah::host
