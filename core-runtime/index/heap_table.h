// A tag for each heap block, found by address with no lock and no allocation. Every `malloc` and `free` in the process
// consults this table, so that only the blocks that the AddressSpace lists cost more than a few instructions.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <optional>

namespace dvm::heap_table {

/// Records that a block of the AddressSpace begins at this address.
void markTracked(Address begin);
/// Also true for a small block.
[[nodiscard]] bool mayBeTracked(Address begin);

/// Records a small block of the program, which the AddressSpace lists only once a directive uses it. Returns false if
/// the block is too large for that, or no tag can be had.
bool addSmall(ByteRange block);
[[nodiscard]] std::optional<ByteRange> smallBlockFrom(Address begin);
[[nodiscard]] std::optional<ByteRange> smallBlockAt(Address address);

/// Records a block that a library has allocated. Only its extent is kept.
void addUntracked(ByteRange block);
[[nodiscard]] std::optional<ByteRange> untrackedBlockAt(Address address);

/// What the table knew of a block.
struct Removed {
    Index smallBytes = -1;    ///< Negative unless it was a small block of the program.
    bool mayBeListed = false; ///< In the AddressSpace.
};

Removed remove(Address begin);

} // namespace dvm::heap_table
