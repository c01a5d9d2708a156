// What called functions do besides giving their value, as far as this file shows.
#pragma once

#include "translator/fortran/unit_lowering.h"

namespace dvm::fortran {

/// Whether an elemental function in `value` may use the variable without being passed it.
bool callsReaderOf(const Symbol& variable, const Expr& value, const UnitLowering& unit);

/// The name of a function in `value` that plainly changes something outside itself, or draws random numbers.
std::optional<std::string> sideEffectOf(const Expr& value, const UnitLowering& unit);

} // namespace dvm::fortran
