#include "core-runtime/rules/openacc/listed_data.h"

#include "core-runtime/process/read_only_memory.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using dvmh::Direction;

bool hasCertainExtent(const Operand& operand) {
    return operand.form != dvmh::Form::Pointer && operand.view.hasExtent();
}

/// Whether the declaration bounds the first dimension. A Fortran dummy such as `a(1)` may stand for more, and so may
/// the last member `a[1]` of a structure.
bool isBoundByDeclaration(const Operand& operand) {
    const ArrayView& view = operand.view;
    return hasCertainExtent(operand) && (view.dimensions[0].extent > 1 || !operand.block) &&
           (view.language == dvmh::Language::C || view.strided || operand.allocatable || operand.fileScope);
}

/// The last row of a section that leaves it out: the end of the mapped range in which the section begins, or else of
/// the block.
std::optional<Index> openEndOf(const Operand& operand, Index first, Direction direction) {
    const ArrayView& view = operand.view;
    if (hasCertainExtent(operand))
        return view.dimensions[0].extent - 1;
    const Index pitch = view.dimensions[0].pitch;
    const Address begin = view.base + (first * pitch);
    if (const MappedRange* mapped = PresentTable::ofProgram().holding({begin, begin}))
        return std::max(floorDivide(mapped->range.end - view.base, pitch) - 1, first);
    if (operand.whole)
        return floorDivide(operand.whole->end - view.base, pitch) - 1;
    return beginsMapping(direction) ? std::nullopt : std::optional(first);
}

std::optional<Box> withAllBounds(const Operand& operand, const Operand::Section& section) {
    Box box = section.subscripts.value_or(Box());
    for (std::size_t d = 0; d < box.size(); ++d) {
        if (box[d].first == DVMH_UNKNOWN)
            box[d].first = 0;
        if (box[d].last != DVMH_UNKNOWN)
            continue;
        const std::optional<Index> last =
            d > 0 ? operand.view.dimensions[d].extent - 1 : openEndOf(operand, box[d].first, section.direction);
        if (!last)
            return std::nullopt;
        box[d].last = *last;
    }
    return box;
}

/// Makes the step positive, and the bounds the lowest and the highest index that it reaches.
void makeAscending(Interval& bounds, Index& step) {
    const Index count =
        floorDivide(step > 0 ? bounds.last - bounds.first : bounds.first - bounds.last, std::abs(step)) + 1;
    const Index last = bounds.first + ((count - 1) * step);
    bounds = count > 0 ? Interval{std::min(bounds.first, last), std::max(bounds.first, last)} : Interval();
    step = std::abs(step);
}

/// Returns whether the box has changed.
bool clipToDeclaration(Box& box, const Operand& operand) {
    bool clipped = false;
    for (std::size_t d = isBoundByDeclaration(operand) ? 0 : 1; d < box.size(); ++d) {
        const Interval inside = box[d] & Interval{0, operand.view.dimensions[d].extent - 1};
        clipped |= std::exchange(box[d], inside) != inside;
    }
    return clipped;
}

/// gfortran passes a copy of a named constant, which is never the one that the program has mapped.
bool isUnmappedConstant(const Operand& operand, ByteRange bytes) {
    return operand.view.language == dvmh::Language::Fortran && PresentTable::ofProgram().firstIn(bytes) == nullptr &&
           isReadOnlyMemory(bytes.begin);
}

std::string spellBounds(Interval bounds, Index lower, dvmh::Language language) {
    const bool hasFirst = bounds.first != DVMH_UNKNOWN;
    const std::string first = hasFirst ? std::to_string(bounds.first + lower) : "";
    if (bounds.last == DVMH_UNKNOWN)
        return first + ":";
    const Index second =
        language == dvmh::Language::C ? bounds.last + 1 - (hasFirst ? bounds.first : 0) : bounds.last + lower;
    return fmt::format("{}:{}", first, second);
}

} // namespace

bool beginsMapping(Direction direction) {
    return direction == Direction::MapToFrom || direction == Direction::MapTo || direction == Direction::MapFrom ||
           direction == Direction::MapOnly;
}

std::string spellSection(const Operand& operand, const Operand::Section& section) {
    const ArrayView& view = operand.view;
    std::vector<std::string> subscripts;
    for (const Interval bounds : section.subscripts.value_or(Box()))
        subscripts.push_back(spellBounds(bounds, view.dimensions[subscripts.size()].lower, view.language));
    return spellSubscripts(view.name, view.inSourceOrder(std::move(subscripts)), view.language);
}

std::vector<MappedRange*> rangesPointedTo(const Operand& operand) {
    PresentTable& table = PresentTable::ofProgram();
    const Address pointer = operand.view.base;
    std::vector<MappedRange*> ranges = table.reachedFrom(pointer);
    if (!ranges.empty() || !operand.block)
        return ranges;
    // A little before a range, the pointer is that of an array with a border. Far before it, it leads to another array
    // that was cut from the same block.
    MappedRange* next = table.firstIn({pointer, operand.block->range.end});
    if (next != nullptr && next->range.begin - pointer < divideUp(next->range.size(), 2))
        ranges.push_back(next);
    return ranges;
}

std::optional<ByteRange> unmappedReach(const Operand& operand) {
    const ArrayView& view = operand.view;
    const bool reachesBack = operand.block && !view.hasExtent() && view.language == dvmh::Language::C;
    const std::optional<ByteRange> reach = reachesBack ? operand.block->range : operand.whole;
    return reach ? std::optional(PresentTable::ofProgram().gapAround(view.base, *reach)) : std::nullopt;
}

void DataList::addAll(std::vector<Operand>& operands) {
    for (Operand& operand : operands)
        for (const Operand::Section& section : operand.sections)
            add(operand, section);
}

void DataList::add(Operand& operand, const Operand::Section& section) {
    if (section.direction == Direction::IsDeviceAddress)
        return;
    const std::optional<ByteSet> bytes = select(operand, section);
    if (!bytes) {
        const bool fortran = operand.view.language == dvmh::Language::Fortran;
        throw Fault(*execution_.place,
                    fmt::format("the extent of '{0}' is not known: list it with a section, such as {0}{1}",
                                operand.view.name, fortran ? "(1:n)" : "[0:n]"));
    }
    ListedData item{.clause = {&operand, section.direction, execution_, section.implicit},
                    .bytes = *bytes,
                    .hull = bytes->empty() ? ByteRange() : bytes->hull(),
                    .section = &section,
                    .storedPointer = section.storedPointer,
                    .zeroed = section.zeroed};
    if (section.direction == Direction::MustBeMapped && isUnmappedConstant(operand, item.hull))
        item.clause.direction = Direction::MapTo;
    if (section.beyondPointers.empty() || operand.view.element->kind != dvmh::TypeKind::Pointer) {
        items.push_back(std::move(item));
        return;
    }
    // The clause is about the rows. The table is only the way to them, and is never copied back.
    if (beginsMapping(section.direction))
        item.clause.direction = Direction::MapTo;
    item.zeroed = false;
    if (section.direction != Direction::ToDevice && section.direction != Direction::ToHost)
        items.push_back(std::move(item));
    if (!omitsRows)
        addRows(operand, *bytes, section);
}

void DataList::addRows(const Operand& table, const ByteSet& pointers, const Operand::Section& section) {
    const ArrayView& view = table.view;
    const dvmh::Type* element = view.element->inner;
    if (element == nullptr || element->size == 0)
        throw Fault(*execution_.place, fmt::format("the pointers in '{}' lead to data of no known size", view.name));
    const Operand::Section ofRow{.direction = section.direction,
                                 .subscripts = Box{section.beyondPointers.front()},
                                 .beyondPointers = {section.beyondPointers.begin() + 1, section.beyondPointers.end()},
                                 .zeroed = section.zeroed,
                                 .implicit = section.implicit};
    const std::size_t first = items.size();
    pointers.forEachRun([&](ByteRange run) {
        for (Address place = run.begin; place < run.end; place += view.element->size) {
            Operand& row = rows_.emplace_back();
            row.view = {view.spell(view.elementAt(place)),
                        element,
                        view.language,
                        valueIn<Address>(place),
                        {{0, DVMH_UNKNOWN, element->size}}};
            row.form = dvmh::Form::Pointer;
            row.reachedFrom = table.name();
            row.sections.push_back(ofRow);
            row.sections.front().storedPointer = {place, place + view.element->size};
            add(row, row.sections.front());
        }
    });
    for (ListedData& item : std::span(items).subspan(first))
        item.isRow = true;
}

std::optional<ByteSet> DataList::selectBareName(const Operand& operand, Direction direction) {
    const ArrayView& view = operand.view;
    if (view.strided)
        return operand.whole && !operand.whole->empty() ? view.bytesOf(view.allElements()) : ByteSet();
    if (hasCertainExtent(operand))
        return ByteSet(operand.whole.value_or(ByteRange()));
    if (const std::vector<MappedRange*> ranges = rangesPointedTo(operand); !ranges.empty()) {
        const ByteRange range = ranges.front()->range;
        return ByteSet(view.hasExtent() ? range & view.declared()
                                        : ByteRange{std::max(range.begin, view.base), range.end});
    }
    const std::optional<ByteRange> reach = unmappedReach(operand);
    // A pointer to a structure nearly always means one structure.
    if (!reach && (!beginsMapping(direction) || view.element->kind == dvmh::TypeKind::Record))
        return ByteSet({view.base, view.base + view.element->size});
    return reach ? std::optional(ByteSet({view.base, reach->end})) : std::nullopt;
}

std::optional<ByteSet> DataList::select(Operand& operand, const Operand::Section& section) {
    const ArrayView& view = operand.view;
    if (view.base == 0 || section.direction == Direction::Attach || section.direction == Direction::Detach)
        return ByteSet();
    if (!operand.whole && !operand.block)
        operand.locate(space_);
    if (!section.subscripts)
        return selectBareName(operand, section.direction);

    std::optional<Box> filled = withAllBounds(operand, section);
    if (!filled)
        return std::nullopt;
    Box& box = *filled;
    std::vector<Index> steps = section.steps;
    for (std::size_t d = 0; d < steps.size(); ++d) {
        if (steps[d] == 0)
            throw Fault(*execution_.place, fmt::format("a section of '{}' has a stride of zero", view.name));
        makeAscending(box[d], steps[d]);
    }
    if (isEmpty(box))
        return ByteSet();
    bool beyond = clipToDeclaration(box, operand);
    ByteSet bytes = isEmpty(box) ? ByteSet() : view.bytesOf(box, steps);
    const ByteRange hull = bytes.empty() ? ByteRange{view.base, view.base} : bytes.hull();
    if (operand.block && !bytes.empty() && (hull & operand.block->range) != hull) {
        beyond = true;
        bytes = bytes & ByteSet(operand.block->range);
    }
    if (beyond)
        reportBeyond(operand, section, hull);
    return bytes;
}

void DataList::reportBeyond(const Operand& operand, const Operand::Section& section, ByteRange bytes) {
    const ArrayView& view = operand.view;
    Box all = view.allElements();
    if (const Index pitch = view.dimensions[0].pitch; operand.block && !isBoundByDeclaration(operand))
        all[0] = {-floorDivide(view.base - operand.block->range.begin, pitch),
                  floorDivide(operand.block->range.end - view.base, pitch) - 1};
    transfers_.reportAbsent({Absence::Kind::BeyondObject,
                             {&operand, section.direction, execution_, section.implicit},
                             bytes,
                             nullptr,
                             fmt::format("the section {} leaves its array, which is {}", spellSection(operand, section),
                                         spellSection(operand, {section.direction, all}))});
}

} // namespace dvm
