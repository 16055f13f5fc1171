#include <howdah/caller.hpp>

#include <howdah/text.hpp>

#include <algorithm>

namespace howdah {

bool Caller::hasAnyRole(const std::vector<std::string>& wanted) const {
    return std::ranges::find_first_of(roles, wanted, equalsIgnoringCase) != roles.end();
}

std::string Caller::key() const {
    if (kind == Kind::databaseLogin) return "login " + name.value_or("");
    if (id) return "id " + *id;
    return name ? "name " + *name : claims.value_or("");
}

}  // namespace howdah
