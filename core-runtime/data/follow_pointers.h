// The blocks that only stored pointers lead to, as operands.
#pragma once

#include "core-runtime/data/operand.h"
#include "core-runtime/data/stored_pointers.h"
#include "core-runtime/data/used_members.h"

#include <span>

namespace dvm {

struct ReachedBlocks {
    std::vector<Operand> operands;
    std::vector<Address> strayPointers; ///< Pointers that lead to no known block.
    StoredPointers pointers;            ///< All that were followed, and the null ones among them.
};

/// A pointer in memory, and the variable from which it was reached.
struct StoredPointer {
    Address place;
    Address value;
    const Operand& root;
};

/// Gives the memory that counts as the pointer's block; nothing if the pointer is not to be followed. It may
/// change the value to the host address that it stands for.
using BlockFinder = std::function<std::optional<Block>(StoredPointer& pointer)>;

/// The blocks that the pointers held in `roots` lead to, at any depth. They are kept current.
///
/// A matrix may have a block for each of a million rows. Rows that follow each other both in their table and in the
/// heap make one operand (`Operand::isRows`), unless one has a storage of its own or is the block of one of `named`.
ReachedBlocks followPointers(const std::vector<const Operand*>& roots, std::span<const Operand> named,
                             AddressSpace& space, UsedMembers members = UsedMembers::all());
/// The same for the blocks that `finder` gives. No rows are joined.
ReachedBlocks followPointersTo(const std::vector<const Operand*>& roots, const BlockFinder& finder, AddressSpace& space,
                               UsedMembers members);

/// The blocks of an operand for which `isRows` holds.
Rows rowsOf(const Operand& rows);
/// The block of `rows` that holds the address, or else the nearest.
ByteRange nearestRow(const Operand& rows, Address address);
/// The operand that one row's block would be on its own.
Operand singleRow(const Operand& rows, ByteRange row);
void forEachRow(const Operand& rows, const std::function<void(ByteRange)>& visit);

} // namespace dvm
