#pragma once

#include "translator/fortran/source/parsed_source.h"

#include <llvm/ADT/StringRef.h>

namespace dvm::fortran {

/// Finds the text of the bounds and initial values of variables, whose named constants Flang has folded.
class DeclarationTexts {
public:
    struct Entity {
        llvm::StringRef shape; ///< Without its parentheses.
        llvm::StringRef initial;
    };

    explicit DeclarationTexts(const ParsedSource& source);

    /// A part is empty if this file does not give it.
    Entity of(const Symbol& symbol);

private:
    using Entities = std::map<llvm::StringRef, Entity>;

    void addUnits(const std::vector<ProgramUnit>& units, std::size_t begin);
    static void read(llvm::StringRef statement, Entities& entities);
    static Entities readSpecification(llvm::StringRef text);

    llvm::StringRef cooked_;
    std::map<const Scope*, Entities> ofUnits_;
    std::map<std::size_t, Entities> ofStatements_; ///< By the offset at which the statement begins.
};

} // namespace dvm::fortran
