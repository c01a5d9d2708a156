// The tables with which kernels turn stored pointers into device addresses. dvmh_kernel_relocations.h has their layout.
#pragma once

#include "core-runtime/include/dvmh_kernel_relocations.h"
#include "core-runtime/index/byte_set.h"

#include <span>

namespace dvm {

/// The relocation that a kernel would find for the pointer; null if there is none. The ranges ascend.
const dvmh::Relocation* findRelocation(std::span<const dvmh::Relocation> ranges, Address pointer);

/// A table of the ranges, in which each of the pointers that they cover has a slot too.
std::vector<dvmh::Word> makeRelocationTable(std::span<const dvmh::Relocation> ranges, std::vector<Address> pointers);

} // namespace dvm
