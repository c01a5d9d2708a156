// New directives beside statements: what the editors of both languages share.
#pragma once

#include "compare/report/anchor.h"
#include "compare/report/source/lines.h"
#include "compare/tools/fixing/directive_text.h"

#include <span>

namespace dvm {

/// The new directives, given by their code, for one statement or run of statements. From the outside in there are the
/// construct, and then those before and after.
struct Insertion {
    Anchor anchor;
    std::string construct; ///< Empty if there is none.
    std::vector<std::string> before;
    std::vector<std::string> after;
    bool sharesBegin = false; ///< Other new directives stand where the statements begin, inside the construct.

    [[nodiscard]] bool hasStandalones() const { return !before.empty() || !after.empty(); }
};

/// The offset of a character. Lines and columns count from 1. Throws Unfixable if the file has no such place.
template <class AnyLine>
std::size_t offsetOf(const std::vector<AnyLine>& lines, int line, int column) {
    if (line < 1 || line > std::ssize(lines) || column < 1 || column > std::ssize(lines[line - 1].text))
        throw Unfixable("no statement is found at line " + std::to_string(line));
    return lines[line - 1].begin + column - 1;
}

/// Which branch of which `#if` each line lies in.
class ConditionalGroups {
public:
    /// Call for each line in turn.
    void add(std::string_view line);

    /// Brackets around the lines `first` to `last` must lie in one branch. Moves the two over the `#if` and `#endif`
    /// next to them until that is so, and throws Unfixable if it never is. Lines count from 0.
    void widen(std::size_t& first, std::size_t& last) const;

private:
    enum class Word : char { None, If, Else, Endif };
    struct Entry {
        Word word;
        std::size_t before; ///< The branch that the text before the line lies in.
        std::size_t after;
    };

    std::vector<Entry> lines_;
    std::vector<std::size_t> open_ = {0};
};

/// The blanks by which the file most often indents one line more than the line before.
std::string indentationStep(std::span<const std::string_view> indentations);

} // namespace dvm
