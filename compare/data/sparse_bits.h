#pragma once

#include "core-runtime/index/byte_set.h"

#include <atomic>

#include <cstdint>

namespace dvm {

/// One bit for each byte of the address space, which takes memory only near bits that have been set.
/// One thread at a time may set bits, while any may test and clear them. It is never freed, for their sake.
class SparseBits {
public:
    using Visit = std::function<void(ByteRange)>;

    SparseBits();
    SparseBits(const SparseBits&) = delete;
    SparseBits& operator=(const SparseBits&) = delete;

    /// Quick, for up to 32 bytes. It may say yes in error.
    [[nodiscard]] bool mayHaveAny(Address address, Index bytes) const {
        const Word* const word = wordAt(address);
        const Index first = address & (wordBits - 1);
        return word != nullptr && (first + bytes > wordBits || ((load(word) >> first) & maskOf(0, bytes)) != 0);
    }
    [[nodiscard]] bool hasAny(ByteRange range) const;

    void set(ByteRange range);
    void clear(ByteRange range);
    /// How often `clear` has changed anything. While that stays the same, what was set is still set.
    [[nodiscard]] Index clearings() const { return clearings_.load(std::memory_order_relaxed); }
    /// For a caller that alone relies on these bits. Returns whether any was set.
    bool clearUncounted(ByteRange range);
    /// Both visit the longest runs, in ascending order. The visitor may change the bits of its run.
    void forEachSet(ByteRange range, const Visit& visit) const { forEachRun(range, 0, visit); }
    void forEachUnset(ByteRange range, const Visit& visit) const { forEachRun(range, ~Word{0}, visit); }

private:
    using Word = std::uint64_t;

    static constexpr Index wordBits = 64;
    static constexpr Index leafBits = Index{1} << 26;
    static constexpr Index leafCount = Index{1} << 22;

    static Word maskOf(Index first, Index count) { return (~Word{0} >> (wordBits - count)) << first; }
    static Word load(const Word* word) { return __atomic_load_n(word, __ATOMIC_RELAXED); }

    [[nodiscard]] Word*& leafAt(Address address) const {
        return leaves_[(static_cast<Word>(address) / leafBits) % leafCount];
    }
    /// Null where no bit has ever been set.
    [[nodiscard]] Word* wordAt(Address address) const {
        Word* const leaf = __atomic_load_n(&leafAt(address), __ATOMIC_ACQUIRE);
        return leaf == nullptr ? nullptr : leaf + ((static_cast<Word>(address) % leafBits) / wordBits);
    }

    /// The first address of the range whose bit differs from those of `skipped`, or its end.
    [[nodiscard]] Address skip(ByteRange range, Word skipped) const;
    void forEachRun(ByteRange range, Word skipped, const Visit& visit) const;
    template <class Change>
    static void forEachWord(ByteRange range, const Change& change);

    Word** leaves_;
    std::atomic<Index> clearings_ = 0;
};

} // namespace dvm
