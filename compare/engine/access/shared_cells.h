#pragma once

#include "compare/engine/access/access_cells.h"
#include "compare/engine/access/footprint.h"
#include "compare/engine/access/scratch_memory.h"

#include <atomic>
#include <bit>

namespace dvm {

/// One Cell for each granule of a writable area, for workers that run at once. The first access to a granule also
/// copies it from the host, so a check costs what it touches, however large the area is.
class SharedCells {
public:
    /// How much zeroed memory the cells need.
    static Index bytesFor(const ScratchArea& area, Index granule) {
        const Index groups = divideUp(area.range.size() / granule, cellsPerGroup);
        return (groups * cellsPerGroup * Index{sizeof(Cell)}) + roundUp(groups, cellsPerGroup);
    }

    /// The granule is a power of two. Only whole granules within the area may be accessed.
    SharedCells(const ScratchArea& area, Index granule, bool concurrent, std::byte* zeros)
        : area_(area), shift_(std::countr_zero(static_cast<std::uint64_t>(granule))), concurrent_(concurrent),
          cells_(reinterpret_cast<Cell*>(zeros)),
          touched_(reinterpret_cast<std::byte*>(cells_ + (groupCount() * cellsPerGroup))) {}

    [[nodiscard]] Index granule() const { return Index{1} << shift_; }

    /// Notes an access to the granule that begins at `offset`, and returns the cell as that has left it.
    Cell note(Index offset, Index iteration, bool write, bool plain) {
        const Index number = offset >> shift_;
        const std::atomic_ref cell(cells_[number]);
        Cell before = cell.load(std::memory_order_acquire);
        if (before.isUntouched())
            load(number);
        for (;;) {
            Cell after = before;
            if (write)
                after.noteWrite(iteration, 0);
            else
                after.noteRead(iteration);
            if (plain)
                after.notePlain();
            // Leave a cell alone if possible, since all workers may be reading it.
            if (after.saysTheSameAs(before))
                return before;
            if (!concurrent_)
                cell.store(after, std::memory_order_relaxed);
            if (!concurrent_ || cell.compare_exchange_weak(before, after))
                return after;
        }
    }

    /// The cells are gathered in parts, so that threads can share the work.
    [[nodiscard]] Index partCount() const { return divideUp(groupCount(), groupsPerPart); }
    /// Returns the accesses in one part, and clears its cells.
    Footprint::Accesses takePart(Index part);

private:
    /// One byte tells whether any cell of a group is in use.
    static constexpr Index cellsPerGroup = 64;
    static constexpr Index groupsPerPart = 4096;

    [[nodiscard]] Index groupCount() const { return divideUp(area_.range.size() >> shift_, cellsPerGroup); }

    /// A worker that is late with this may undo another's store. But then the two conflict, or only atomic updates
    /// whose results nothing reads are lost.
    void load(Index number) const {
        const Index offset = number << shift_;
        std::byte* copy = bytesAt(area_.range.begin + offset);
        const std::byte* original = copy - area_.shift;
        if (granule() == sizeof(double))
            std::memcpy(copy, original, sizeof(double));
        else if (granule() == sizeof(float))
            std::memcpy(copy, original, sizeof(float));
        else
            std::memcpy(copy, original, granule());
        if (const std::atomic_ref touched(touched_[number / cellsPerGroup]);
            touched.load(std::memory_order_relaxed) == std::byte{})
            touched.store(std::byte{1}, std::memory_order_relaxed);
    }

    ScratchArea area_;
    int shift_;
    bool concurrent_;
    Cell* cells_;
    std::byte* touched_;
};

} // namespace dvm
