// The meaning of a region's clauses `in`, `out`, `inout`, `local` and `inlocal`.
#pragma once

#include "core-runtime/execution/region_run.h"

namespace dvm {

/// The bare name of a pointer into a block means the rest of the block. This gives the bytes before it, which negative
/// subscripts may reach although no directive on that name covers them. It is empty for any other operand.
ByteRange bytesBeforePointer(const Operand& operand);

/// Decides which bytes of each variable go in, come out or are local. An unlisted variable is `inout` if the region
/// writes it, and otherwise `in`. Throws Fault if a section leaves its array, or a device needs an unknown extent.
void applyClauses(RegionRun& run);

/// The clauses described the variable's old memory. The new memory is `in`, or `inout` if the region writes it; it is
/// taken whole unless the old sections still fit it.
void inheritClauses(const Operand& before, Operand& now, AddressSpace& space, const dvmh::Place& place);

} // namespace dvm
