#pragma once

#include "translator/directives/fortran_grammar.h"
#include "translator/directives/token_reader.h"

namespace dvm::directives {

using Words = std::span<const std::string_view>;

/// Whatever the case; empty if there is none.
std::string_view longestPrefix(std::string_view text, Words words);
void refuseIfUnsupported(const Token& word);

/// The part of Fortran-DVMH's grammar that speaks of distributed arrays, and what the rest shares with it.
class FortranReader {
public:
    FortranReader(FortranDirective& directive, model::Position end)
        : directive_(directive), in_(directive.tokens, end) {}

protected:
    /// Returns its place among `known`.
    std::size_t keyword(std::string_view what, Words known);
    /// A name may follow it with no blank between.
    bool acceptWord(std::string_view word);
    [[nodiscard]] bool seesLabel() const;
    /// A group's work is done at once, so its name does not count.
    void skipGroup();
    Subscript subscript();
    Target target();

    /// All that follows the directive's word.
    void readDistribution(std::string_view word);
    bool acceptMappedClause();

    FortranDirective& directive_;
    TokenReader in_;
    Distribution& said_ = directive_.distribution;

private:
    [[nodiscard]] bool isCombined() const;
    void declaration(std::string_view word);
    void attribute(std::string_view word, std::vector<Subscript>& dimensions);
    void formats();
    void alignment();
    Bounded bounded();
    Widths widths();
    Renewal renewal();
    Target subscripted();
};

} // namespace dvm::directives
