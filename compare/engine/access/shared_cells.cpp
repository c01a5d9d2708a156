#include "compare/engine/access/shared_cells.h"

#include "compare/engine/access/byte_marks.h"

#include <algorithm>
#include <utility>

namespace dvm {

Footprint::Accesses SharedCells::takePart(Index part) {
    const Folding folding = footprintFolding(area_.operand->view);
    ByteSetBuilder read(folding);
    ByteSetBuilder written(folding);
    const Index endGroup = std::min((part + 1) * groupsPerPart, groupCount());
    for (Index group = part * groupsPerPart; group < endGroup; ++group) {
        if (touched_[group] == std::byte{})
            continue;
        touched_[group] = std::byte{};
        std::uint64_t readBits = 0;
        std::uint64_t writtenBits = 0;
        for (Index number = 0; number < cellsPerGroup; ++number) {
            const Cell cell = std::exchange(cells_[(group * cellsPerGroup) + number], Cell{});
            readBits |= std::uint64_t{cell.has(Cell::ReadFirst)} << number;
            writtenBits |= std::uint64_t{cell.has(Cell::Written)} << number;
        }
        const Address begin = area_.storage->range.begin + ((group * cellsPerGroup) << shift_);
        addMarkedGranules(readBits, begin, granule(), read);
        addMarkedGranules(writtenBits, begin, granule(), written);
    }
    return {read.finish(), written.finish()};
}

} // namespace dvm
