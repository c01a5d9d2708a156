#pragma once

#include "translator/c/source/distributed_variables.h"
#include "translator/c/source/syntax.h"

namespace dvm::c {

/// All that the outline of a C file is made from.
struct OutlineSource {
    const clang::ASTContext& ast;
    const clang::Preprocessor& preprocessor;
    const Pragmas& pragmas;
    const TokenEditor& editor;
    const Reporter& reporter;
    const DistributedVariables& distributed;
    const std::string& unitTag;

    [[nodiscard]] const clang::SourceManager& sources() const { return ast.getSourceManager(); }
};

} // namespace dvm::c
