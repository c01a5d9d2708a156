#include "translator/c/source/token_editor.h"

#include "translator/model/position.h"

#include <clang/Lex/Preprocessor.h>

#include <algorithm>

namespace dvm::c {

void TokenEditor::record(const clang::Token& token) {
    const Location location = token.getLocation();
    numbers_.try_emplace(location, pieces_.size());
    pieces_.push_back({location, writtenSpan(location), token});
}

void TokenEditor::recordPragma(Location location, FileSpan span, std::string spelling) {
    numbers_.try_emplace(location, pieces_.size());
    pieces_.push_back({location, span, std::nullopt, std::move(spelling)});
}

FileSpan TokenEditor::writtenSpan(Location location) const {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    const clang::CharSourceRange range = sources.getExpansionRange(location);
    const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
    return {file, begin,
            sources.getFileOffset(range.getEnd()) +
                clang::Lexer::MeasureTokenLength(range.getEnd(), sources, preprocessor_.getLangOpts())};
}

std::size_t TokenEditor::numberOf(Location token) const {
    const auto found = numbers_.find(token);
    if (found == numbers_.end())
        throw model::Refusal{{.handle = token.getRawEncoding()},
                             "code that a directive applies to cannot lie in a system header"};
    return found->second;
}

std::optional<TokenEditor::Location> TokenEditor::pragmaBefore(Location token) const {
    const std::size_t number = numberOf(token);
    return number > 0 && !pieces_[number - 1].token ? std::optional(pieces_[number - 1].location) : std::nullopt;
}

std::vector<TokenEditor::Location> TokenEditor::pragmasBetween(Location first, Location last) const {
    std::vector<Location> pragmas;
    for (std::size_t i = numberOf(first) + 1; i < numberOf(last); ++i)
        if (!pieces_[i].token)
            pragmas.push_back(pieces_[i].location);
    return pragmas;
}

std::string TokenEditor::spell(const Piece& piece) const {
    return piece.newName.value_or(piece.token ? preprocessor_.getSpelling(*piece.token) : piece.pragma);
}

std::string TokenEditor::spell(clang::SourceRange tokens) const {
    std::string text;
    for (std::size_t i = numberOf(tokens.getBegin()); i <= numberOf(tokens.getEnd()); ++i)
        text += (text.empty() ? "" : " ") + spell(pieces_[i]);
    return text;
}

void TokenEditor::replace(clang::SourceRange tokens, const std::string& text) {
    for (std::size_t i = numberOf(tokens.getBegin()); i <= numberOf(tokens.getEnd()); ++i)
        pieces_[i].replacement = "";
    piece(tokens.getBegin()).replacement = text;
}

void TokenEditor::rename(Location token, const std::string& text) {
    piece(token).replacement = piece(token).newName = text;
}

void TokenEditor::removeKeyword(clang::SourceRange tokens, clang::tok::TokenKind keyword) {
    for (std::size_t i = numberOf(tokens.getBegin()); i <= numberOf(tokens.getEnd()); ++i)
        if (const std::optional<clang::Token>& token = pieces_[i].token; token && token->is(keyword))
            pieces_[i].replacement = "";
}

void TokenEditor::applyTo(SourceFiles& files) const {
    for (std::size_t first = 0, end = 0; first < pieces_.size(); first = end) {
        FileSpan span = pieces_[first].span;
        for (end = first + 1; end < pieces_.size(); ++end) {
            const FileSpan& more = pieces_[end].span;
            if (more.file != span.file || more.begin >= span.end)
                break;
            span.end = std::max(span.end, more.end);
        }
        applyGroup(std::span(pieces_).subspan(first, end - first), span, files);
    }
}

/// `group` is one token that the user wrote, or all the tokens that one macro call expands to.
void TokenEditor::applyGroup(std::span<const Piece> group, FileSpan span, SourceFiles& files) const {
    const bool editedWithin = std::ranges::any_of(group, [&](const Piece& piece) {
        return piece.replacement || (&piece != &group.front() && !piece.before.empty()) ||
               (&piece != &group.back() && !piece.after.empty());
    });
    if (editedWithin) {
        std::string text = " ";
        for (const Piece& piece : group)
            text += piece.before + piece.replacement.value_or(spell(piece)) + piece.after + " ";
        files.replace(span, text);
        return;
    }
    if (!group.front().before.empty())
        files.replace({span.file, span.begin, span.begin}, " " + group.front().before);
    if (!group.back().after.empty())
        files.replace({span.file, span.end, span.end}, group.back().after + " ");
}

} // namespace dvm::c
