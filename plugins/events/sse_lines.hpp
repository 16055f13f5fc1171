#pragma once

#include <howdah/report.hpp>

/// What the `@sse` family makes of a routine: a publisher, a stream's owner, or both.
namespace howdah::events {

std::vector<Keyword> keywords();

/// Which of a topic's listeners get an event.
struct Scope {
    enum class Kind {
        /// Those who may call the publisher.
        matching,
        all,
        /// Those who are signed in, with one of the roles if there are any.
        authorize,
        /// Whoever made the call, if they are signed in.
        caller,
    };

    /// Nothing unless the text is a scope, as `@sse_scope` and a HINT write it.
    static std::optional<Scope> parse(std::string_view text);

    Kind kind = Kind::matching;
    /// In lower case.
    std::vector<std::string> roles;
};

struct SseLines {
    /// Throws Fault.
    explicit SseLines(const Routine& routine);

    bool publishes = false;
    /// What follows the routine's own path, if it has a stream.
    std::optional<std::string> streamPath;
    /// The one severity that is published, in upper case.
    std::string level = "INFO";
    std::string topic;
    /// As it was written.
    std::string scope = "matching";
};

}  // namespace howdah::events
