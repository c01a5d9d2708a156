#include "compare/access/shadow_cells.h"

#include "core-runtime/process/fault.h"

#include <bit>
#include <sys/mman.h>

namespace dvm {
namespace {

int shiftOf(Index multiple) {
    return std::countr_zero(static_cast<std::uint64_t>(multiple));
}

} // namespace

ShadowCells::ShadowCells(Index bytes, Index elementBytes)
    : bytes_(bytes), shift_(shiftOf(bytes | elementBytes)), used_{bytes, 0}, cells_(allocate(shift_)) {}

ShadowCells::Memory ShadowCells::allocate(int shift) const {
    Memory cells(static_cast<Cell*>(std::calloc((bytes_ >> shift) + 1, sizeof(Cell))), std::free);
    if (!cells)
        throw Fault("the access checker is out of memory; --check=none runs without it");
    // Small pages would take longer to fault in than the cells take to fill.
    constexpr Index hugePage = Index{2} << 20;
    const Address first = roundUp(addressOf(cells.get()), hugePage);
    if (const Index length = addressOf(cells.get() + (bytes_ >> shift)) - first; length >= hugePage)
        madvise(bytesAt(first), length, MADV_HUGEPAGE);
    return cells;
}

void ShadowCells::splitFor(Index multiple) {
    const int shift = shiftOf(multiple);
    Memory finer = allocate(shift);
    forEach([&](Cell cell, Index offset) { std::fill_n(finer.get() + (offset >> shift), granule() >> shift, cell); });
    cells_ = std::move(finer);
    shift_ = shift;
}

ByteSet ShadowCells::gather(unsigned flags, Address begin, const Folding& folding) const {
    ByteSetBuilder builder(folding);
    const Cell* const first = cells_.get();
    const Cell* const end = first + (used_.end >> shift_);
    const auto flagged = [flags](Cell cell) { return cell.has(flags); };
    for (const Cell* next = first + (used_.begin >> shift_); next < end;) {
        const Cell* run = std::find_if(next, end, flagged);
        next = std::find_if_not(run, end, flagged);
        if (run != next)
            builder.add({begin + ((run - first) << shift_), begin + ((next - first) << shift_)});
    }
    return builder.finish();
}

} // namespace dvm
