#pragma once

#include "translator/c/source/reporter.h"
#include "translator/c/source/token_editor.h"
#include "translator/directives/dialect.h"
#include "translator/directives/openmp.h"

namespace dvm::c {

/// What the front end learns about a file while it is preprocessed.
///
/// Each executable directive reaches the parser as a *marker*: `if ((void)(PHRASE), ..., 0) ; else`, followed by its
/// statement or a semicolon. Clang thus resolves and checks the directive's expressions in the right scope, and the
/// syntax tree shows where the directive stands. At file scope the marker is the body of a function of its own.
struct Pragmas {
    struct OpenMp {
        clang::SourceLocation location;
        std::string neutralized; ///< The text that replaces the directive when it is disabled.
        directives::OpenMp directive;
    };

    struct Declarative {
        clang::SourceLocation location;
        directives::Directive directive;
    };

    /// The dialects that the file may use, and the one that it does; the first of them if it has no directive.
    std::vector<const directives::Dialect*> dialects;
    const directives::Dialect* dialect = nullptr;
    /// Every directive that is not ignored, in source order.
    std::vector<directives::Directive> inOrder;
    std::map<clang::SourceLocation, directives::Directive> directives;
    /// Directives that apply to a declaration get no marker. They are keyed by the first token of that declaration.
    std::multimap<clang::SourceLocation, Declarative> declaratives;
    /// The directives that say how a device runs a function, keyed by the token that follows each.
    std::multimap<clang::SourceLocation, Declarative> routines;
    bool ignoreRegions = false;
    bool ignoreIntervals = false;
    std::vector<OpenMp> openMp;
    /// The word `pragma` of each directive in a branch of `#if` that Clang skipped.
    std::vector<FileSpan> skipped;
    // The uses of GCC's `scalar_storage_order`, which Clang ignores.
    /// An attribute after a record is placed at its closing brace.
    std::vector<clang::SourceLocation> byteOrderAttributes;
    std::vector<std::pair<clang::SourceLocation, bool>> byteOrderPragmas; ///< True for those that say `default`.
    /// The file has a directive, even if only a malformed one.
    bool seenAny = false;
};

/// Installs the preprocessor's callbacks that fill in `pragmas`, `editor` and `files`.
void watchPreprocessor(clang::Preprocessor& preprocessor, Reporter& reporter, Pragmas& pragmas, TokenEditor& editor,
                       SourceFiles& files);

} // namespace dvm::c
