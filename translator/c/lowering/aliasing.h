#pragma once

#include "translator/model/code.h"

#include <clang/AST/Decl.h>

namespace dvm::c {

/// Which other names may reach a variable or member of this type, or what it points to. `root` is the variable itself,
/// or the one from which the member is reached.
model::Aliasing aliasingOf(const clang::VarDecl& root, clang::QualType type, bool isMember = false,
                           bool behindPointer = false);

} // namespace dvm::c
