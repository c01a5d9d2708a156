#pragma once

#include "translator/c/source/pragmas.h"
#include "translator/translate.h"

namespace clang {
class ASTContext;
}

namespace dvm::c {

/// What the front end records about a file while Clang parses it.
struct ParsedFile {
    ParsedFile(const clang::Preprocessor& preprocessor, const clang::SourceManager& sources, bool warnings)
        : preprocessor(preprocessor), reporter(sources, warnings), editor(preprocessor), files(sources) {}

    const clang::Preprocessor& preprocessor;
    Reporter reporter;
    Pragmas pragmas;
    TokenEditor editor;
    SourceFiles files;
};

/// Translates a syntax tree without errors into the generated sources. Returns nothing if it has reported an error.
std::optional<Translation> translateUnit(const clang::ASTContext& ast, ParsedFile& file,
                                         const TranslationRequest& request);

} // namespace dvm::c
