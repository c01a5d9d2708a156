#pragma once

#include "compare/engine/access/work_memory.h"

#include <span>

namespace dvm {

/// Summarizes in one word how the iterations have accessed one granule of memory.
class Cell {
public:
    enum Flag : std::uint8_t {
        Written = 1,
        ReadFirst = 2, ///< Read before any iteration wrote it.
        Carried = 4,   ///< An iteration read it without having written it.
        ReadBack = 8,  ///< An iteration read what it had written.
        Shared = 16,   ///< More than one iteration accessed it.
        Plain = 32,    ///< Some access was not atomic.
    };
    static constexpr int mostSites = 1 << 16;

    [[nodiscard]] bool has(unsigned flags) const { return (word_ & flags) == flags; }
    [[nodiscard]] bool inConflict() const { return has(Written | Shared | Plain); }
    [[nodiscard]] bool isUntouched() const { return word_ == 0; }
    /// Whether both lead to the same conflicts and footprint, whatever accesses follow. A shared cell's iteration has
    /// no part in those.
    [[nodiscard]] bool saysTheSameAs(Cell other) const {
        return word_ == other.word_ || (has(Shared) && (word_ ^ other.word_) % (1U << flagBits) == 0);
    }
    /// The last iteration to write the granule or, if none has, the last to read it.
    [[nodiscard]] Index iteration() const { return static_cast<Index>(word_ >> iterationShift); }
    /// The site of the last write.
    [[nodiscard]] int site() const { return static_cast<int>((word_ >> flagBits) % mostSites); }

    void notePlain() { word_ |= Plain; }

    void noteRead(Index by) {
        const bool other = word_ != 0 && iteration() != by;
        if (has(Written))
            word_ |= other ? Shared | Carried : ReadBack;
        else
            word_ = withIteration(by, other) | ReadFirst | Carried;
    }

    void noteWrite(Index by, int at) {
        word_ =
            withIteration(by, word_ != 0 && iteration() != by) | Written | (static_cast<std::uint64_t>(at) << flagBits);
    }

private:
    static constexpr int flagBits = 6;
    static constexpr int iterationShift = flagBits + 16;

    [[nodiscard]] std::uint64_t withIteration(Index by, bool other) const {
        return (word_ % (1U << flagBits)) | (other ? unsigned{Shared} : 0U) |
               (static_cast<std::uint64_t>(by) << iterationShift);
    }

    std::uint64_t word_;
};

/// One cell for each granule of a block. Granules start as large as the elements allow, and are split when an access
/// covers only part of one. Only the pages of cells that are in use take memory.
class AccessCells {
public:
    AccessCells(Index bytes, Index elementBytes);
    AccessCells(AccessCells&&) = default;
    AccessCells& operator=(AccessCells&&) = default;
    ~AccessCells();

    std::span<Cell> of(Index offset, Index bytes) {
        if (((offset | bytes) & (granule() - 1)) != 0)
            splitFor(offset | bytes);
        // The used range grows in large steps, so that it seldom makes `isOne` fail.
        const Index step = granule() << 10;
        used_ = {std::min(used_.begin, offset & -step),
                 std::max(used_.end, std::min((offset + bytes + step) & -step, bytes_))};
        return {cells() + (offset >> shift_), static_cast<std::size_t>(bytes >> shift_)};
    }

    /// Whether the bytes are exactly one cell in use, so that `at` may be called.
    [[nodiscard]] bool isOne(Index offset, Index bytes) const {
        return bytes == granule() && (offset & (bytes - 1)) == 0 && used_.contains(offset);
    }
    Cell& at(Index offset) { return cells()[offset >> shift_]; }

    [[nodiscard]] Index granule() const { return Index{1} << shift_; }

    /// Calls `visit(cell, offset)` for each cell from the first to the last that is in use.
    template <class Visit>
    void forEach(const Visit& visit) const {
        for (Index offset = used_.begin; offset < used_.end; offset += granule())
            visit(cells()[offset >> shift_], offset);
    }

    /// The bytes whose cells have all these flags. `begin` is the address of the block.
    [[nodiscard]] ByteSet gather(unsigned flags, Address begin, const Folding& folding) const;

private:
    [[nodiscard]] Cell* cells() const { return reinterpret_cast<Cell*>(memory_.data()); }
    [[nodiscard]] static Index bytesOfCells(Index bytes, int shift) { return (bytes >> shift) * Index{sizeof(Cell)}; }
    void splitFor(Index multiple);

    Index bytes_;
    int shift_;
    ByteRange used_; ///< Offsets into the block.
    WorkMemory memory_;
};

} // namespace dvm
