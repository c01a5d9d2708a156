// Joins the footprints of several uses of one array.
#pragma once

#include "compare/tools/sections/footprint.h"

namespace dvm::sections {

/// Whether `outer` surely has all elements of `inner`.
bool covers(const Footprint& outer, const Footprint& inner, Algebra& algebra);

/// One footprint for two that overlap or touch, like those of `u[i - 1]` and `u[i]`. It may have a few more elements
/// than both, and is not exact then.
std::optional<Footprint> unite(const Footprint& one, const Footprint& other, Algebra& algebra);

} // namespace dvm::sections
