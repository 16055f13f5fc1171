#include "router.hpp"

#include <algorithm>

namespace howdah::rest {

std::vector<const Route*> Router::add(const Route& route) {
    std::vector<const Route*> rivals;
    const auto addAt = [&](Node& node) {
        auto& routes = node.verbs[route.routine.endpoint.verb];
        for (const Route* other : routes) {
            if (ambiguous(route, *other) && std::ranges::count(rivals, other) == 0) rivals.push_back(other);
        }
        routes.push_back(&route);
    };
    Node* node = &root_;
    for (const auto& segment : route.segments) {
        if (segment.optional) addAt(*node);
        auto& next = segment.parameter ? node->placeholder : node->literals[segment.literal];
        if (!next) next = std::make_unique<Node>();
        node = next.get();
    }
    addAt(*node);
    return rivals;
}

Router::Match Router::find(std::string_view verb, std::span<const std::string> segments) const {
    Match match;
    search(root_, verb == "HEAD" ? "GET" : verb, segments, match);
    return match;
}

bool Router::search(const Node& node, std::string_view verb, std::span<const std::string> segments, Match& match) {
    if (segments.empty()) {
        if (const auto routes = node.verbs.find(verb); routes != node.verbs.end()) {
            match.routes = routes->second;
            return true;
        }
        for (const auto& other : node.verbs) match.otherVerbs.insert(other.first);
        if (node.verbs.contains("GET")) match.otherVerbs.insert("HEAD");
        return false;
    }
    const auto literal = node.literals.find(lower(segments.front()));
    if (literal != node.literals.end() && search(*literal->second, verb, segments.subspan(1), match)) return true;
    return node.placeholder && !segments.front().empty() && search(*node.placeholder, verb, segments.subspan(1), match);
}

}  // namespace howdah::rest
