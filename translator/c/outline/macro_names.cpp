#include "translator/c/outline/macro_names.h"

#include <clang/Lex/Preprocessor.h>

namespace dvm::c {
namespace {

using namespace clang;

/// The places of the names of the macros without parameters whose expansions begin, or end, with the token. The
/// innermost comes first.
SmallVector<SourceLocation> macrosBoundedBy(SourceLocation token, bool atEnd, const Preprocessor& preprocessor) {
    const SourceManager& sources = preprocessor.getSourceManager();
    SmallVector<SourceLocation> names;
    for (SourceLocation outer; token.isMacroID(); token = outer) {
        const auto length = [&] {
            return Lexer::MeasureTokenLength(sources.getSpellingLoc(token), sources, preprocessor.getLangOpts());
        };
        if (atEnd ? !sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length()), &outer)
                  : !sources.isAtStartOfImmediateMacroExpansion(token, &outer))
            break;
        const CharSourceRange call = sources.getImmediateExpansionRange(token);
        if (!sources.isMacroArgExpansion(token) && call.getBegin() == call.getEnd())
            names.push_back(outer);
    }
    return names;
}

} // namespace

const IdentifierInfo* macroExpandedTo(SourceRange tokens, const Preprocessor& preprocessor) {
    if (!tokens.getBegin().isMacroID() || !tokens.getEnd().isMacroID())
        return nullptr;
    const SourceManager& sources = preprocessor.getSourceManager();
    const SmallVector<SourceLocation> begun = macrosBoundedBy(tokens.getBegin(), false, preprocessor);
    const SmallVector<SourceLocation> ended = macrosBoundedBy(tokens.getEnd(), true, preprocessor);
    for (const SourceLocation name : llvm::reverse(begun))
        if (SmallVector<char> buffer; llvm::is_contained(ended, name))
            return preprocessor.getIdentifierInfo(preprocessor.getSpelling(sources.getSpellingLoc(name), buffer));

    // The macros in an argument were expanded before it took the place of its parameter.
    SourceLocation firstParameter;
    SourceLocation lastParameter;
    if (!sources.isMacroArgExpansion(tokens.getBegin(), &firstParameter) ||
        !sources.isMacroArgExpansion(tokens.getEnd(), &lastParameter) || firstParameter != lastParameter)
        return nullptr;
    return macroExpandedTo(
        {sources.getImmediateSpellingLoc(tokens.getBegin()), sources.getImmediateSpellingLoc(tokens.getEnd())},
        preprocessor);
}

bool keepsDefinition(const IdentifierInfo& macro, SourceLocation use, SourceRange range,
                     const Preprocessor& preprocessor) {
    const SourceManager& sources = preprocessor.getSourceManager();
    const MacroDirective* history = preprocessor.getLocalMacroDirectiveHistory(&macro);
    if (history == nullptr)
        return false;
    const auto definitionAt = [&](SourceLocation place) {
        return history->findDirectiveAtLoc(sources.getExpansionLoc(place), sources).getMacroInfo();
    };
    const MacroInfo* used = definitionAt(use);
    return used != nullptr && !used->isBuiltinMacro() && definitionAt(range.getBegin()) == used &&
           definitionAt(range.getEnd()) == used;
}

StringRef textExpandedTo(SourceRange tokens, const Preprocessor& preprocessor) {
    return Lexer::getSourceText(CharSourceRange::getTokenRange(tokens), preprocessor.getSourceManager(),
                                preprocessor.getLangOpts());
}

} // namespace dvm::c
