#include "compare/engine/access/access_cells.h"

#include <bit>

namespace dvm {
namespace {

int shiftOf(Index multiple) {
    return std::countr_zero(static_cast<std::uint64_t>(multiple));
}

} // namespace

AccessCells::AccessCells(Index bytes, Index elementBytes)
    : bytes_(bytes), shift_(shiftOf(std::max<Index>(elementBytes, 1))), used_{bytes, 0},
      memory_(bytesOfCells(bytes + granule(), shift_), WorkMemory::Contents::Zeros) {}

AccessCells::~AccessCells() {
    memory_.limitChangesTo({bytesOfCells(used_.begin, shift_), bytesOfCells(used_.end, shift_)});
}

void AccessCells::splitFor(Index multiple) {
    const int shift = shiftOf(multiple);
    WorkMemory finer(bytesOfCells(bytes_ + granule(), shift), WorkMemory::Contents::Zeros);
    auto* const finerCells = reinterpret_cast<Cell*>(finer.data());
    forEach([&](Cell cell, Index offset) { std::fill_n(finerCells + (offset >> shift), granule() >> shift, cell); });
    memory_ = std::move(finer);
    shift_ = shift;
}

ByteSet AccessCells::gather(unsigned flags, Address begin, const Folding& folding) const {
    ByteSetBuilder builder(folding);
    const Cell* const first = cells();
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
