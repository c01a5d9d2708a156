#pragma once

#include "compare/engine/access/work_memory.h"

#include <atomic>

namespace dvm {

/// Adds the granules whose bits are set. The lowest bit stands for the granule at `begin`.
void addMarkedGranules(std::uint64_t bits, Address begin, Index granule, ByteSetBuilder& builder);

/// One bit for each byte of a block. Several threads may mark at once.
class ByteMarks {
public:
    explicit ByteMarks(Index bytes)
        : wordCount_(divideUp(bytes, wordBits)),
          memory_(wordCount_ * Index{sizeof(std::uint64_t)}, WorkMemory::Contents::Zeros) {}

    void mark(std::uint64_t offset, std::uint64_t bytes) {
        while (bytes > 0) {
            const std::uint64_t here = std::min(bytes, wordBits - (offset % wordBits));
            const std::uint64_t bits = (~std::uint64_t{0} >> (wordBits - here)) << (offset % wordBits);
            const std::atomic_ref word(words()[offset / wordBits]);
            if (here == wordBits)
                word.store(bits, std::memory_order_relaxed);
            else if ((word.load(std::memory_order_relaxed) & bits) != bits)
                word.fetch_or(bits, std::memory_order_relaxed);
            offset += here;
            bytes -= here;
        }
    }

    /// The marks are gathered in parts, so that threads can share the work.
    [[nodiscard]] Index partCount() const { return divideUp(wordCount_, wordsPerPart); }
    /// The marked bytes of one part. `begin` is the address of the block.
    [[nodiscard]] ByteSet gather(Index part, Address begin, const Folding& folding) const;

private:
    static constexpr std::uint64_t wordBits = 64;
    static constexpr Index wordsPerPart = Index{1} << 18;

    [[nodiscard]] std::uint64_t* words() const { return reinterpret_cast<std::uint64_t*>(memory_.data()); }

    Index wordCount_;
    WorkMemory memory_;
};

} // namespace dvm
