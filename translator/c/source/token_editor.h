#pragma once

#include "translator/c/source/source_files.h"

#include <clang/Lex/Token.h>

#include <optional>
#include <span>

namespace clang {
class Preprocessor;
}

namespace dvm::c {

/// Edits the source in terms of the tokens that the parser saw, so an edit may lie within a macro's expansion. Only the
/// edited expansions are written out; all other text stays as the user wrote it.
///
/// A pragma counts as one token, at the location of its `#` or `_Pragma`.
class TokenEditor {
public:
    using Location = clang::SourceLocation;

    explicit TokenEditor(const clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

    /// Tokens and pragmas must be recorded in source order.
    void record(const clang::Token& token);
    /// `span` is the text that an edit of the pragma replaces. `spelling` is the text of a `_Pragma`, and empty for
    /// `#pragma`.
    void recordPragma(Location location, FileSpan span, std::string spelling);
    /// The text that the user wrote for the token at `location`: the token itself, or the macro call that produced it.
    [[nodiscard]] FileSpan writtenSpan(Location location) const;

    /// Whether the token was recorded; those of system headers are not.
    [[nodiscard]] bool knows(Location token) const { return numbers_.contains(token); }
    /// The token's number in source order. Throws model::Refusal if it was not recorded.
    [[nodiscard]] std::size_t numberOf(Location token) const;
    [[nodiscard]] Location next(Location token) const { return pieces_.at(numberOf(token) + 1).location; }
    [[nodiscard]] bool precedes(Location a, Location b) const { return numberOf(a) < numberOf(b); }
    [[nodiscard]] Location previous(Location token) const { return pieces_.at(numberOf(token) - 1).location; }
    [[nodiscard]] std::vector<Location> pragmasBetween(Location first, Location last) const;
    [[nodiscard]] std::optional<Location> pragmaBefore(Location token) const;
    /// The text of the tokens on one line, with macros expanded.
    [[nodiscard]] std::string spell(clang::SourceRange tokens) const;

    /// Later insertions come after earlier ones.
    void insertBefore(Location token, const std::string& text) { piece(token).before += text; }
    void insertAfter(Location token, const std::string& text) { piece(token).after += text; }
    void replace(clang::SourceRange tokens, const std::string& text);
    /// Replaces the token. Unlike `replace`, this also changes what `spell` returns.
    void rename(Location token, const std::string& text);
    void removeKeyword(clang::SourceRange tokens, clang::tok::TokenKind keyword);

    void applyTo(SourceFiles& files) const;

private:
    struct Piece {
        Location location;
        FileSpan span;
        std::optional<clang::Token> token;
        std::string pragma;
        std::string before, after;
        std::optional<std::string> replacement;
        std::optional<std::string> newName;
    };

    Piece& piece(Location token) { return pieces_[numberOf(token)]; }
    [[nodiscard]] std::string spell(const Piece& piece) const;
    void applyGroup(std::span<const Piece> group, FileSpan span, SourceFiles& files) const;

    const clang::Preprocessor& preprocessor_;
    std::vector<Piece> pieces_;
    llvm::DenseMap<Location, std::size_t> numbers_;
};

} // namespace dvm::c
