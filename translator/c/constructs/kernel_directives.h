#pragma once

#include "translator/c/lowering/unit_lowering.h"

namespace dvm::c {

/// Checks the function's Loop and Atomic directives, wherever they stand, and gives the CPU its form of each: none for
/// a loop, and OpenMP's for an atomic access. Returns whether there is an atomic access.
bool replaceKernelDirectives(const clang::FunctionDecl& function, UnitLowering& unit);

} // namespace dvm::c
