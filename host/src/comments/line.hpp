#pragma once

#include "comments/vocabulary.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace howdah::host {

/// What one line of a comment is.
struct Line {
    enum class Kind { prose, ignored, annotation, header, resolvedParameter, faulty };

    Kind kind = Kind::prose;
    /// For an annotation, and for a faulty line that was meant as one.
    const Rule* rule = nullptr;
    /// A header's or a resolved parameter's name.
    std::string name;
    /// The arguments, the value, or the prose.
    std::string text;
    std::optional<Fault> fault;
    /// It starts with `@`.
    bool marked = false;
};

/// `routine` gives the parameters' names, which decide some lines.
Line classify(std::string_view text, const Vocabulary& vocabulary, const Routine& routine);

}  // namespace howdah::host
