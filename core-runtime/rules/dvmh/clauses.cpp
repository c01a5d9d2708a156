#include "core-runtime/rules/dvmh/clauses.h"

#include "core-runtime/data/scalar_bytes.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

using dvmh::Direction;
using dvmh::Form;

void addSection(Operand& operand, Direction direction, const ByteSet& bytes) {
    if (direction == Direction::In || direction == Direction::InOut || direction == Direction::InLocal)
        operand.in |= bytes;
    if (direction == Direction::Out || direction == Direction::InOut)
        operand.out |= bytes;
    if (direction == Direction::Local || direction == Direction::InLocal)
        operand.local |= bytes;
}

/// Finds the bytes that need neither `actual` nor `get_actual`, as each region copies them.
void findKeptBytes(Operand& operand, bool written) {
    if (operand.form == Form::Scalar || !operand.hasLastingStorage() || operand.has(dvmh::Followed))
        operand.kept = operand.in | operand.out | operand.local;
    else if (const ByteSet scalars = scalarsIn(operand.block->range); !scalars.empty())
        operand.kept = (operand.in | operand.out | operand.local) & scalars;

    const ByteSet before(bytesBeforePointer(operand));
    operand.kept |= before;
    if (written)
        operand.out |= before;
}

/// Returns false if a section depends on an unknown extent.
bool applyClausesTo(Operand& operand, const dvmh::Place& place) {
    operand.constant |= operand.block && operand.block->readOnly();
    const bool written = operand.has(dvmh::Written) && !operand.constant;
    if (operand.sections.empty() || operand.form == Form::Scalar)
        operand.sections = {{written ? Direction::InOut : Direction::In, std::nullopt}};

    for (const Operand::Section& section : operand.sections) {
        const std::optional<ByteSet> bytes = operand.select(section, place);
        if (!bytes)
            return false;
        addSection(operand, operand.constant ? Direction::In : section.direction, *bytes);
    }
    // No clause names shadows: the runtime keeps them up to date on whichever side runs the region.
    operand.in |= operand.shadows();
    if (!(operand.out & operand.local).empty())
        throw Fault(place, fmt::format("parts of '{}' are both out and local", operand.view.name));
    findKeptBytes(operand, written);
    return true;
}

/// Bytes before a pointer that another variable takes in are tracked as that one's, as when one block holds two arrays.
void trackSharedPrefix(Operand& pointer, const std::vector<Operand>& operands) {
    const ByteRange before = bytesBeforePointer(pointer);
    if (before.empty() || pointer.has(dvmh::Written) || !pointer.hasLastingStorage() || pointer.has(dvmh::Followed))
        return;
    for (const Operand& other : operands)
        if (&other != &pointer && other.block && other.block->range.begin == before.begin) {
            const ByteSet tracked = (other.in - other.kept) & ByteSet(before);
            pointer.kept -= tracked;
            pointer.in |= tracked;
        }
}

bool sectionsFit(const LocatedVariable& moved, AddressSpace& space, const dvmh::Place& place) {
    LocatedVariable variable = moved;
    variable.locate(space);
    try {
        return std::ranges::all_of(variable.sections, [&](const Operand::Section& section) {
            return variable.select(section, place).has_value();
        });
    } catch (const Fault&) {
        return false;
    }
}

} // namespace

ByteRange bytesBeforePointer(const Operand& operand) {
    const auto isBareName = [](const Operand::Section& section) { return !section.subscripts; };
    if (operand.form != Form::Pointer || !operand.block || operand.view.hasExtent() ||
        std::ranges::none_of(operand.sections, isBareName))
        return {};
    return {operand.block->range.begin, operand.view.base};
}

void applyClauses(RegionRun& run) {
    // A parallel loop outside regions uses the host's data as it is.
    if (run.region().implicit)
        return;
    const dvmh::Place& place = run.region().place;
    for (Operand& operand : run.operands)
        if (operand.has(dvmh::InMemory) && !applyClausesTo(operand, place) && run.target.device != nullptr)
            throw operand.unknownExtent(place);
    for (Operand& operand : run.operands)
        trackSharedPrefix(operand, run.operands);
}

void inheritClauses(const Operand& before, Operand& now, AddressSpace& space, const dvmh::Place& place) {
    now.sections = before.sections;
    for (Operand::Section& section : now.sections)
        section.direction = before.has(dvmh::Written) ? Direction::InOut : Direction::In;
    if (before.view.dimensions != now.view.dimensions || !sectionsFit(now, space, place))
        now.sections.clear();
}

} // namespace dvm
