#pragma once

#include "compare/engine/instrumentation/sparse_bits.h"

#include <limits>

namespace dvm::instrumentation {

/// Orders host code's writes against the hashing of memory. It counts from 1.
using Time = std::uint32_t;
constexpr Time always = std::numeric_limits<Time>::max();

/// When host code last wrote in each page of the watched memory. Any thread may note a write.
class WriteTimes {
public:
    /// Returns a time that is later than all writes so far, and no later than any to come.
    Time advance();
    /// No write to come gets an earlier time.
    [[nodiscard]] Time now() const { return __atomic_load_n(&now_, __ATOMIC_RELAXED); }

    void watch(ByteRange range);
    /// Writes in the range are no longer seen, so its pages count as written `always`.
    void forget(ByteRange range);

    /// Makes no calls, so that the fast path of a check can use it.
    [[gnu::always_inline]] void note(Address begin, Address end) {
        const Time now = __atomic_load_n(&now_, __ATOMIC_RELAXED);
        for (Address page = begin & -pageBytes; page < end; page += pageBytes)
            if (Time* const time = timeOf(page); time != nullptr && __atomic_load_n(time, __ATOMIC_RELAXED) < now) {
                __atomic_store_n(time, now, __ATOMIC_RELAXED);
                if (Time* const group = timeOfGroup(page); __atomic_load_n(group, __ATOMIC_RELAXED) < now)
                    __atomic_store_n(group, now, __ATOMIC_RELAXED);
            }
    }
    [[nodiscard]] Time latestIn(ByteRange range) const;
    /// No earlier than `latestIn`, and far quicker, since it looks only at groups of pages.
    [[nodiscard]] Time latestNear(ByteRange range) const;

    /// Any memory may just have been written in a way that instrumented code cannot show.
    void noteHidden() { __atomic_store_n(&hidden_, __atomic_load_n(&now_, __ATOMIC_RELAXED), __ATOMIC_RELAXED); }
    [[nodiscard]] Time latestHidden() const { return __atomic_load_n(&hidden_, __ATOMIC_RELAXED); }
    /// A thread runs without instrumentation, so all pages count as written `always`.
    void giveUp() { __atomic_store_n(&gaveUp_, true, __ATOMIC_RELAXED); }

private:
    static constexpr Index pageBytes = 4096;
    static constexpr Index groupBytes = Index{1} << 20;
    static constexpr std::uint64_t leafBytes = std::uint64_t{1} << 30;
    static constexpr std::uint64_t leafCount = std::uint64_t{1} << 18;

    /// A leaf has the times of its pages, and then those of its groups.
    static constexpr std::uint64_t pagesPerLeaf = leafBytes / pageBytes;

    [[nodiscard, gnu::always_inline]] Time* entryOf(std::uint64_t address, std::uint64_t number) const {
        Time* const leaf = __atomic_load_n(&leaves_[address / leafBytes % leafCount], __ATOMIC_ACQUIRE);
        return leaf != nullptr ? leaf + number : nullptr;
    }
    [[nodiscard, gnu::always_inline]] Time* timeOf(std::uint64_t address) const {
        return entryOf(address, address % leafBytes / pageBytes);
    }
    [[nodiscard, gnu::always_inline]] Time* timeOfGroup(std::uint64_t address) const {
        return entryOf(address, pagesPerLeaf + (address % leafBytes / groupBytes));
    }

    /// Calls `visit` with the entry of each page or group that overlaps the range; null where there is no leaf.
    template <Index UnitBytes, class Visit>
    void forEachEntry(ByteRange range, const Visit& visit) const;
    template <Index UnitBytes>
    [[nodiscard]] Time latestOfEntries(ByteRange range) const;

    Time** leaves_ = static_cast<Time**>(reserveZeros(leafCount * sizeof(Time*)));
    Time now_ = 1;
    Time hidden_ = 0;
    bool gaveUp_ = false;
};

} // namespace dvm::instrumentation
