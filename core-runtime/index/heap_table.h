// A note for each block of the heap, found by its address with no lock and no allocation. Every `malloc` and `free` of
// the process looks here, so that only the blocks of the AddressSpace cost more than a few instructions.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <optional>

namespace dvm::heap_table {

/// A block of the AddressSpace begins here.
void markTracked(Address begin);
[[nodiscard]] bool mayBeTracked(Address begin);

/// A block that a library has allocated, of which only the extent is kept.
void addUntracked(ByteRange block);
[[nodiscard]] std::optional<ByteRange> untrackedBlockAt(Address address);

void remove(Address begin);

} // namespace dvm::heap_table
