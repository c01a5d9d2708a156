// The table with which a kernel turns a stored pointer, which is a host address, into a device address. The runtime
// fills it in with the same functions.
#pragma once

#include "dvmh_launch.h"

namespace dvmh {

/// A block of host memory that stored pointers lead to, and the distance to its copy.
struct Relocation {
    Word begin;
    Word end; ///< A pointer may point here too.
    Word shift;
};

/// An empty slot holds zeros, which is right for a null pointer.
struct alignas(2 * sizeof(Word)) RelocatedPointer {
    Word onHost;
    Word onDevice;
};

/// Multiplicative hashing, with its three parameters in one word.
struct PointerHash {
    Word word;

    static constexpr PointerHash of(int droppedBits, unsigned multiplier, int slotBits) {
        return {(Word{32 - slotBits} << 40) | (Word{droppedBits} << 32) | multiplier};
    }

    [[nodiscard]] constexpr unsigned slots() const { return 1U << (32 - (word >> 40)); }
    [[nodiscard]] constexpr unsigned firstSlot(Word pointer) const {
        const auto kept = static_cast<unsigned>(static_cast<unsigned long>(pointer) >> ((word >> 32) & 63));
        return kept * static_cast<unsigned>(word) >> static_cast<unsigned>(word >> 40);
    }
};

/// It is followed by a slot for each value of the hash, which hold the pointers that the host has seen; and then by the
/// ranges in ascending order, for any others.
struct alignas(RelocatedPointer) RelocationTable {
    PointerHash hash;
    Word rangeCount;
    Word next; ///< Address of a table for further pointers, or zero.
    Word padding = 0;
};

/// The pointer's slot, or else an empty one. The stride is long, since whole stretches of slots may be full.
constexpr unsigned findSlot(const RelocatedPointer* slots, PointerHash hash, Word pointer) {
    const unsigned stride = (0x9E3779B9U >> (hash.word >> 40)) | 1U;
    unsigned slot = hash.firstSlot(pointer);
    while (slots[slot].onHost != pointer && slots[slot].onHost != 0)
        slot = (slot + stride) & (hash.slots() - 1);
    return slot;
}

constexpr const Relocation* findRelocation(const Relocation* ranges, Word count, Word pointer) {
    Word low = 0;
    for (Word high = count; low < high;) {
        const Word middle = (low + high) / 2;
        if (ranges[middle].begin <= pointer)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && pointer <= ranges[low - 1].end ? &ranges[low - 1] : nullptr;
}

} // namespace dvmh
