#pragma once

#include "core-runtime/data/operand.h"
#include "core-runtime/data/stored_pointers.h"

namespace dvm {

/// What a region's stored pointers lead to, kept for the executions in which they have the same values. It refers to
/// storages, and so is valid only within one `Storage::generation`.
struct KnownTargets {
    /// Memory that has no operand, and so costs an execution nothing while the host leaves it alone.
    struct Target {
        Storage* storage;
        ByteSet bytes;
        int root; ///< The number of the operand that it was reached from.
        bool written;
    };

    StoredPointers pointers;
    std::vector<Target> lasting;   ///< Only directives change their host copies.
    std::vector<Target> rechecked; ///< The region only reads them, but host code may change them with no directive.
    std::vector<Operand> operands; ///< All other blocks.
    std::vector<Address> strayPointers;
    std::vector<Address> unmappedPointers; ///< Only if the program maps its data.

    /// For the pointers into storages that last; empty if there are none.
    DeviceBuffer relocations;
    dvmh::Word pointerHash = 0;
    /// The other pointers, which each launch relocates; and the table that the last one made.
    std::vector<Address> otherPointers;
    std::vector<dvmh::Word> otherWords;
    DeviceBuffer otherRelocations;
    QueueNumber queue = noQueue; ///< The only one whose kernels use the two tables.

    /// `Coherence::hostAccesses` when all targets were last sent and claimed; negative before that.
    long settledAt = -1;
    Index writtenElementBytes = 0; ///< Of the first target that is written.
    /// What each execution copies or hashes only because it is not resident, and the variables that lead to it.
    Index recopiedBytes = 0;
    std::vector<std::string> recopiedRoots;
};

} // namespace dvm
