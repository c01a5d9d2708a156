#include "translator/c/outline/statement_places.h"

#include <clang/Lex/Lexer.h>

namespace dvm::c {

using namespace clang;

StatementPlaces::StatementPlaces(const OutlineSource& source, outline::Unit& unit)
    : source_(source), files_(unit.files, 0) {
    spotOf(source.sources().getLocForStartOfFile(source.sources().getMainFileID()));
    for (const Pragmas::OpenMp& pragma : source.pragmas.openMp)
        openMp_.emplace(pragma.location, &pragma.directive);
}

void StatementPlaces::enter(const FunctionDecl& function) {
    functionFile_ = source_.sources().getDecomposedExpansionLoc(function.getBody()->getBeginLoc()).first;
}

StatementPlaces::Spot StatementPlaces::spotOf(SourceLocation written) {
    const SourceManager& sources = source_.sources();
    const model::Position position = source_.reporter.position(written);
    const auto [file, offset] = sources.getDecomposedLoc(written);
    const bool isMoved = position.line != static_cast<int>(sources.getLineNumber(file, offset)) ||
                         StringRef(sources.getPresumedLoc(written).getFilename()) !=
                             sources.getPresumedLoc(written, false).getFilename();
    return {files_.numberOf(position.file),
            {position.line, static_cast<int>(sources.getColumnNumber(file, offset))},
            file == functionFile_ && !isMoved};
}

outline::Statement StatementPlaces::place(SourceRange tokens) {
    const SourceManager& sources = source_.sources();
    const LangOptions& options = source_.ast.getLangOpts();
    const SourceLocation first = tokens.getBegin();
    const SourceLocation last = tokens.getEnd();
    const SourceLocation writtenLast = sources.getExpansionRange(last).getEnd();
    const int length = static_cast<int>(Lexer::MeasureTokenLength(writtenLast, sources, options));
    const Spot begin = spotOf(sources.getExpansionLoc(first));
    const Spot end = spotOf(writtenLast.getLocWithOffset(std::max(length - 1, 0)));

    outline::Statement statement{.file = begin.file, .begin = begin.point, .end = end.point};
    statement.canBePreceded = begin.isEditable && !source_.pragmas.declaratives.contains(first) &&
                              (first.isFileID() || Lexer::isAtStartOfMacroExpansion(first, sources, options));
    statement.canBeFollowed = begin.isEditable && end.isEditable &&
                              (last.isFileID() || Lexer::isAtEndOfMacroExpansion(last, sources, options));
    includePragmas(first, statement);
    return statement;
}

outline::Statement StatementPlaces::place(const Stmt& statement) {
    const std::optional<Marker> marker = Marker::at(statement, source_.pragmas);
    if (!marker || marker->directive.precedesItsSubject())
        return place({statement.getBeginLoc(), lastToken(statement, source_.editor)});
    const auto last = llvm::find_if(llvm::reverse(marker->directive.tokens),
                                    [](const directives::Token& token) { return !token.original; });
    return place({marker->location, SourceLocation::getFromRawEncoding(last->position.handle)});
}

void StatementPlaces::includePragmas(SourceLocation first, outline::Statement& statement) {
    const int ownLine = statement.begin.line;
    while (const std::optional<SourceLocation> pragma = source_.editor.pragmaBefore(first)) {
        const auto openMp = openMp_.find(*pragma);
        if (source_.pragmas.directives.contains(*pragma) || (openMp != openMp_.end() && openMp->second->standsAlone))
            break;
        first = *pragma;
        const Spot spot = spotOf(source_.sources().getExpansionLoc(first));
        statement.isThreaded |= openMp != openMp_.end();
        statement.canBePreceded &= spot.isEditable && first.isFileID();
        if (spot.file == statement.file)
            statement.begin = spot.point;
    }
    // A directive before `#pragma omp` would share an `#ifdef _OPENMP` with it.
    if (statement.begin.line < ownLine && files_.hasConditional(statement.file, statement.begin.line, ownLine))
        statement.canBePreceded = false;
}

} // namespace dvm::c
