// Loads of stored pointers, and loads with hints for a GPU's cache, which on the host are plain loads.
#pragma once

#include "dvmh_kernel.h"
#include "dvmh_kernel_relocations.h"

namespace dvmh {

DVMH_INLINE const RelocatedPointer* slotsOf(Word table) {
    return &own<RelocatedPointer>(deviceAddress(table) + sizeof(RelocationTable));
}

/// For a pointer that is not in its first slot. One that no table covers is returned as it is.
inline DVMH_SELDOM_CALLED Word relocateSlowly(Word pointer, Word firstTable) {
    Word relocated = pointer;
    for (Word table = firstTable; table != 0; table = own<RelocationTable>(deviceAddress(table)).next) {
        const RelocationTable& head = own<RelocationTable>(deviceAddress(table));
        const RelocatedPointer* slots = slotsOf(table);
        if (const RelocatedPointer& slot = slots[findSlot(slots, head.hash, pointer)]; slot.onHost == pointer)
            return slot.onDevice;
        const auto* ranges = reinterpret_cast<const Relocation*>(slots + head.hash.slots());
        if (const Relocation* range = findRelocation(ranges, head.rangeCount, pointer)) {
            relocated = pointer + range->shift;
            // Where a range ends, one of the next table may begin.
            if (pointer < range->end)
                break;
        }
    }
    return relocated;
}

/// Relocates pointers that were loaded from memory. Stored pointers stay host addresses, so both copies are equal. All
/// slots are loaded before any is examined. The launch must have a table.
template <class... Pointers>
DVMH_INLINE void followAll(const Launch& launch, Pointers&... pointers) {
    const PointerHash hash{launch.pointerHash};
    const RelocatedPointer slots[] = {slotsOf(launch.relocations)[hash.firstSlot(fromBits<Word>(pointers))]...};
    const RelocatedPointer* slot = slots;
    ((pointers = deviceAddress(slot->onHost == fromBits<Word>(pointers)
                                   ? slot->onDevice
                                   : relocateSlowly(fromBits<Word>(pointers), launch.relocations)),
      ++slot),
     ...);
}

inline Address follow(const Launch& launch, Address pointer) {
    if (launch.relocations != 0)
        followAll(launch, pointer);
    return pointer;
}

/// Prefetches an element that is read later.
DVMH_INLINE void prefetch([[maybe_unused]] Address element) {
#ifdef __CUDACC_RTC__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(element));
#endif
}

// Both forms prefetch the following bytes. The `.cs` hint evicts these lines first, which helps a crowded cache and
// slows down any other.
#if defined(DVMH_CROWDED_CACHE) && DVMH_CROWDED_CACHE
#define DVMH_LOAD_ONCE "ld.global.cs.L2::256B"
#else
#define DVMH_LOAD_ONCE "ld.global.L2::256B"
#endif

/// Loads an element that no other iteration uses, from an array that the loop streams through.
template <class T>
DVMH_INLINE T readOnce(Address element) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (sizeof(T) == 4 && alignof(T) == 4) {
        u32 bits;
        asm volatile(DVMH_LOAD_ONCE ".b32 %0, [%1];" : "=r"(bits) : "l"(element) : "memory");
        return fromBits<T>(bits);
    } else if constexpr (sizeof(T) == 8 && alignof(T) == 8) {
        u64 bits;
        asm volatile(DVMH_LOAD_ONCE ".b64 %0, [%1];" : "=l"(bits) : "l"(element) : "memory");
        return fromBits<T>(bits);
    }
#endif
    return own<T>(element);
}

/// Starts to copy an element to shared memory. On GPUs with asynchronous copies, many are in flight at once, and take
/// no
/// registers.
template <class T>
DVMH_INLINE void fetchToShared(Address cell, Address element, bool wanted) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (alignof(T) >= 4) {
        const auto target = static_cast<u32>(__cvta_generic_to_shared(cell));
#pragma unroll
        for (u32 piece = 0; piece < sizeof(T); piece += alignof(T))
            asm volatile("{.reg .pred p; setp.ne.u32 p, %3, 0; @p cp.async.ca.shared.global [%0], [%1], %2;}" ::"r"(
                             target + piece),
                         "l"(element + piece), "n"(alignof(T)), "r"(u32{wanted}));
        return;
    }
#endif
    if (wanted)
        own<T>(cell) = own<T>(element);
}

/// Waits for the copies that this thread has started.
DVMH_INLINE void awaitFetches() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

} // namespace dvmh
