#pragma once

#include "route.hpp"

#include <map>
#include <memory>
#include <set>
#include <span>

namespace howdah::rest {

/// Finds routes by verb and path. Case and a trailing slash make no difference, and a literal beats a placeholder.
class Router {
public:
    struct Match {
        /// More than one if they are overloads. Empty if the verb has none here.
        std::span<const Route* const> routes;
        /// If there are no routes, the verbs that the path does have.
        std::set<std::string_view> otherVerbs;
    };

    /// The route must outlive the router. Returns the routes that it cannot be told from.
    std::vector<const Route*> add(const Route& route);
    /// The segments are decoded.
    Match find(std::string_view verb, std::span<const std::string> segments) const;

private:
    struct Node {
        TextMap<std::unique_ptr<Node>> literals;
        std::unique_ptr<Node> placeholder;
        std::map<std::string, std::vector<const Route*>, std::less<>> verbs;
    };

    static bool search(const Node& node, std::string_view verb, std::span<const std::string> segments, Match& match);

    Node root_;
};

}  // namespace howdah::rest
