#pragma once

#include "translator/c/source/syntax.h"

namespace dvm::c {

/// What the file's Routine directives say about its functions.
class Routines {
public:
    Routines() = default;
    /// Reports each directive that applies to no function.
    Routines(const clang::ASTContext& ast, const Pragmas& pragmas, Reporter& reporter);

    [[nodiscard]] model::Levels levelsOf(const clang::FunctionDecl& function) const;

    /// The function that a device calls in place of another.
    struct Substitute {
        std::string name;
        const clang::FunctionDecl* function; ///< Null if this file does not declare it.
    };
    [[nodiscard]] const Substitute* substituteFor(const clang::FunctionDecl& function) const;

    /// Has the function's calls choose a substitute whenever the CPU stands in for a device.
    void editCalls(const clang::FunctionDecl& caller, TokenEditor& editor) const;

private:
    // Keyed by canonical declaration.
    std::map<const clang::FunctionDecl*, model::Levels> levels_;
    std::map<const clang::FunctionDecl*, Substitute> substitutes_;
};

} // namespace dvm::c
