#include "compare/engine/access/first_pass.h"

namespace dvm {

FirstPass::FirstPass(const ScratchMemory& memory, const std::vector<const Storage*>& traced)
    : memory_(memory), wanted_(memory.recordedAreas(traced)), records_(memory.areas().size()) {}

inline void FirstPass::note(const Access& access, Record& record, Cell& cell) {
    if (access.write)
        cell.noteWrite(access.iteration, std::min(access.state.number, Cell::mostSites - 1));
    else
        cell.noteRead(access.iteration);
    if (const dvmh::Role role = access.state.site->role; dvmh::isAtomic(role)) [[unlikely]] {
        record.atomics = std::max(record.atomics, role);
        record.contended |= cell.has(Cell::Written | Cell::Shared);
    } else {
        cell.notePlain();
    }
    if (cell.inConflict())
        record.conflicts = true;
}

/// Most accesses cover exactly one cell or go to a read-only area, and are handled without a further call.
void FirstPass::onAccess(const Access& access) {
    Record& record = records_[access.state.area->number];
    if (record.cells && record.cells->isOne(access.offset, access.bytes))
        note(access, record, record.cells->at(access.offset));
    else if (record.reads)
        record.reads->mark(access.offset, access.bytes);
    else
        recordAnyAccess(access, record);
}

[[gnu::noinline]] void FirstPass::recordAnyAccess(const Access& access, Record& record) {
    const ScratchArea& area = *access.state.area;
    if (!area.writable) {
        record.reads.emplace(area.range.size()).mark(access.offset, access.bytes);
        return;
    }
    if (!record.cells)
        record.cells.emplace(area.range.size(), area.operand->view.element->size);
    for (Cell& cell : record.cells->of(access.offset, access.bytes))
        note(access, record, cell);
}

AtomicOrder FirstPass::atomicOrder() const {
    AtomicOrder order;
    for (const ScratchArea& area : memory_.areas()) {
        const Record& record = records_[area.number];
        order.observed |= record.contended && record.atomics == dvmh::Role::AtomicObserved;
        if (record.contended && record.atomics == dvmh::Role::AtomicUnordered)
            for (const Operand* name : memory_.step().namesOf(*area.storage, dvmh::Written))
                order.variables.insert(name->name());
    }
    return order;
}

Footprint FirstPass::footprint() const {
    Footprint footprint;
    for (const ScratchArea& area : memory_.areas()) {
        const Record& record = records_[area.number];
        const Address begin = area.storage->range.begin;
        const Folding folding = footprintFolding(area.operand->view);
        for (Index part = 0; record.reads && part < record.reads->partCount(); ++part)
            footprint.ofStorage[begin].read |= record.reads->gather(part, begin, folding);
        if (record.cells)
            footprint.ofStorage[begin] = {record.cells->gather(Cell::ReadFirst, begin, folding),
                                          record.cells->gather(Cell::Written, begin, folding)};
    }
    return footprint;
}

} // namespace dvm
