#pragma once

#include "translator/c/source/written_text.h"

#include <algorithm>
#include <string_view>

namespace dvm {

inline bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Finds where C statements begin, from the tokens as they are written. Each function takes the offset of a line, and
/// throws Unfixable if there is no answer.
class CStatements {
public:
    explicit CStatements(const std::vector<c::WrittenLine>& lines);

    /// The first token of the statement on that line, or of the loops and branches whose body it is without braces.
    [[nodiscard]] const c::WrittenToken& outermostWithoutBraces(std::size_t line) const;
    /// The first token of the statement on that line, which must be no loop, branch or block.
    [[nodiscard]] const c::WrittenToken& simpleStatement(std::size_t line) const;

    // These take the offset of any character. The first two return null at the ends of the file.
    [[nodiscard]] const c::WrittenToken* before(std::size_t offset) const;
    [[nodiscard]] const c::WrittenToken* from(std::size_t offset) const;
    /// The keyword of the loop or branch whose body begins there.
    [[nodiscard]] const c::WrittenToken& headerOf(std::size_t body) const;
    /// Where the statement begins, after its labels.
    [[nodiscard]] std::size_t afterLabels(std::size_t offset) const;
    /// Whether a single block or loop runs from `begin` up to `end`, which no `else` could continue.
    [[nodiscard]] bool isOneBlockOrLoop(std::size_t begin, std::size_t end) const;

private:
    [[nodiscard]] std::size_t numberFrom(std::size_t offset) const;
    /// The bracket that matches `open`; past the last token if none does.
    [[nodiscard]] std::size_t closing(std::size_t open) const;
    [[nodiscard]] std::string_view textAt(std::size_t number) const;
    [[nodiscard]] std::size_t firstOn(std::size_t line) const;
    /// The bracket that `close` matches.
    [[nodiscard]] std::size_t opening(std::size_t close) const;
    [[nodiscard]] bool endsHeader(std::size_t at) const;

    std::vector<const c::WrittenToken*> tokens_; ///< Without those for the preprocessor.
    std::vector<bool> beginsLine_;
};

} // namespace dvm
