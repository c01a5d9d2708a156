#include "core-runtime/rules/dvmh/data_directives.h"

#include "core-runtime/data/follow_pointers.h"
#include "core-runtime/rules/unchanged_data.h"

#include <algorithm>
#include <limits>

namespace dvm {
namespace {

constexpr ByteRange allMemory{0, std::numeric_limits<Address>::max() / 2};

std::size_t levelsOfPointers(const dvmh::Type& type) {
    return type.kind == dvmh::TypeKind::Pointer ? 1 + levelsOfPointers(*type.inner) : 0;
}

/// Adds the bytes that the subscripts select of what the pointers in `table` lead to, as in `a[][0]`.
void selectBeyond(ByteRange table, const dvmh::Type& pointerType, std::span<const Interval> subscripts,
                  AddressSpace& space, std::vector<ByteRange>& selected) {
    const auto [first, last] = subscripts.front();
    const dvmh::Type& element = *pointerType.inner;
    for (Address place = table.begin; place + pointerType.size <= table.end; place += pointerType.size) {
        const auto pointer = valueIn<Address>(place);
        const Address begin = pointer + (first == DVMH_UNKNOWN ? 0 : first * element.size);
        const std::optional<Block> block = pointer != 0 ? space.objectAt(begin) : std::nullopt;
        if (!block)
            continue;
        const ByteRange bytes =
            block->range &
            ByteRange{begin, last == DVMH_UNKNOWN ? block->range.end : pointer + ((last + 1) * element.size)};
        if (subscripts.size() > 1)
            selectBeyond(bytes, element, subscripts.subspan(1), space, selected);
        else if (!bytes.empty())
            selected.push_back(bytes);
    }
}

/// What the directive lists of each storage.
class ListedParts {
public:
    ListedParts(Execution execution, const DataEnvironment& data) : execution_(execution), data_(data) {}

    /// Also leaves the listed bytes in the operand's `in`.
    void add(Operand& operand) {
        operand.locate(data_.space());
        for (const Operand::Section& section : operand.sections) {
            // Memory of unknown extent has no lasting copy, so there is nothing to do for it.
            const ByteSet bytes = operand.select(section, *execution_.place).value_or(ByteSet());
            operand.in |= bytes;
            if (operand.view.element->holdsPointers && data_.space().hasStorage())
                addReached(operand, bytes, section.beyondPointers);
        }
        addParts(operand.in, operand, named);
    }

    std::vector<Part> named;
    std::vector<Part> resident; ///< Stored pointers lead to these two kinds.
    std::vector<Part> keptCurrent;

private:
    void addParts(const ByteSet& bytes, const Operand& operand, std::vector<Part>& parts) const {
        data_.forEachPart(bytes, {&operand, nullptr, execution_}, [&](const Part& part) { parts.push_back(part); });
    }

    void addReached(Operand holder, const ByteSet& pointers, const Box& beyondPointers) {
        std::vector<ByteRange> selected;
        // Rows that are arrays of arrays, or of structures with pointers, are taken whole.
        const dvmh::Type& element = *holder.view.element;
        const bool selects = !beyondPointers.empty() && beyondPointers.size() == levelsOfPointers(element);
        if (selects)
            pointers.forEachRun(
                [&](ByteRange run) { selectBeyond(run, element, beyondPointers, data_.space(), selected); });
        std::ranges::sort(selected, {}, &ByteRange::begin);
        holder.in = pointers;
        const std::vector<Operand>& blocks =
            reached_.emplace_back(followPointers({&holder}, {}, data_.space()).operands);
        const bool leadsOn = std::ranges::any_of(blocks, [](const Operand& block) {
            return block.leadsOn && block.view.element->kind != dvmh::TypeKind::Pointer;
        });
        for (const Operand& block : blocks)
            if (!block.block->is(Block::resident))
                addParts(block.in, block, keptCurrent);
            else
                addParts(selects && !leadsOn ? selectedIn(block, selected) : block.in, block, resident);
    }

    /// A column of joined rows makes one box.
    static ByteSet selectedIn(const Operand& block, const std::vector<ByteRange>& selected) {
        ByteSetBuilder bytes(block.isRows() ? block.view.folding() : Folding());
        Address covered = block.block->range.begin;
        for (auto range = std::ranges::lower_bound(selected, covered, {}, &ByteRange::begin);
             range != selected.end() && range->begin < block.block->range.end; ++range)
            if (range->end > covered)
                bytes.add({std::max(range->begin, std::exchange(covered, range->end)), range->end});
        return bytes.finish();
    }

    Execution execution_;
    const DataEnvironment& data_;
    std::vector<std::vector<Operand>> reached_;
};

} // namespace

void runGetActual(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data) {
    std::vector<Part> claimed;
    if (operands.empty())
        for (Storage* storage : data.space().takeClaimed())
            claimed.push_back({*storage, ByteSet(storage->range), nullptr, execution});
    ListedParts listed(execution, data);
    for (Operand& operand : operands)
        listed.add(operand);
    // Each variable gets a copy of its own, since the statistics count those. So does each of a few blocks.
    constexpr std::size_t mostSingleCopies = 64;
    for (const Part& part : listed.named)
        data.transfers().fetch({&part, 1}, FetchReason::Named);
    for (const std::vector<Part>* parts : {&claimed, &listed.resident, &listed.keptCurrent}) {
        const std::size_t each = parts->size() > mostSingleCopies ? parts->size() : 1;
        for (std::size_t first = 0; first < parts->size(); first += each)
            data.transfers().fetch(std::span(*parts).subspan(first, each), FetchReason::Included);
    }
    for (const Operand& operand : operands)
        data.fetch(operand.shadows(), {&operand, nullptr, execution}, FetchReason::Precaution);
}

void runActual(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data) {
    if (operands.empty()) {
        data.claimForHost(ByteSet(allMemory), {nullptr, nullptr, execution}, HostWrite::Declared);
        data.noteHostWriteDeclared(allMemory);
    }
    ListedParts listed(execution, data);
    for (Operand& operand : operands)
        listed.add(operand);
    for (const std::vector<Part>* parts : {&listed.named, &listed.resident})
        for (const Part& part : *parts)
            data.transfers().claimForHost(part, HostWrite::Declared);
    for (const Part& part : listed.keptCurrent)
        assumeHostWrote(part, data);
    for (const Operand& operand : operands)
        data.noteHostWriteDeclared(operand.in.hull());
}

} // namespace dvm
