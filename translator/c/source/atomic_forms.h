#pragma once

#include "translator/c/source/syntax.h"

namespace dvm::c {

/// The statement that an Atomic directive applies to, without needless braces. Throws model::Refusal unless it has a
/// form that suits the directive.
const clang::Stmt& atomicStatementOf(const Marker& marker, const clang::ASTContext& ast);

} // namespace dvm::c
