#include "core-runtime/data/follow_pointers.h"

#include "core-runtime/data/members.h"

#include <deque>
#include <set>

namespace dvm {
namespace {

/// Rows are copied and hashed together with their gaps. A gap this narrow holds no object, nor a sanitizer's red zone.
bool isPadding(Index gap, Index blockBytes) {
    return gap > 0 && gap < blockBytes && gap < (blockBytes < 64 ? 16 : 32);
}

void keepCurrent(Operand& operand, const ByteSet& bytes) {
    operand.in = operand.kept = bytes;
    if (operand.has(dvmh::Written))
        operand.out = bytes;
}

class PointerWalk {
public:
    PointerWalk(AddressSpace& space, std::span<const Operand> named, bool joinsRows)
        : space_(space), joinsRows_(joinsRows) {
        for (const Operand& operand : named)
            if (operand.block)
                namedBlocks_.insert(operand.block->range.begin);
    }

    PointerWalk(AddressSpace& space, const BlockFinder& finder) : space_(space), finder_(&finder), joinsRows_(false) {}

    /// Breadth first, as a linked list would overflow the stack.
    void from(const Operand& root) {
        const std::size_t first = reached_.size();
        scan(root, root);
        for (std::size_t next = first; next < reached_.size(); ++next)
            scan(reached_[next], root);
    }

    /// Whether a joined row belongs to a second operand too, and so would have two copies.
    [[nodiscard]] bool sharesRows() const { return sharesRows_; }

    ReachedBlocks finish() {
        return {{std::make_move_iterator(reached_.begin()), std::make_move_iterator(reached_.end())},
                {stray_.begin(), stray_.end()}};
    }

private:
    static constexpr std::size_t longestName = 120;

    /// A block, or joined rows.
    struct Visit {
        Address end;
        bool rows = false;
        bool toRead = false;
        bool toWrite = false;

        bool& reachedFor(const Operand& root) { return root.has(dvmh::WrittenBeyond) ? toWrite : toRead; }
    };

    void scan(const Operand& holder, const Operand& root) {
        const ArrayView& view = holder.view;
        if (!view.element->holdsPointers)
            return;
        // A variable that is passed by value has no sections.
        const ByteRange range = holder.has(dvmh::ByValue) ? holder.whole.value_or(ByteRange{})
                                                          : (holder.in | holder.out | holder.local).hull();
        const Index end = view.elementAt(range.end);
        for (Index number = view.elementAt(range.begin + view.element->size - 1); number < end;) {
            Index taken = 1;
            forEachMember(*view.element, [&](const Member& member) {
                if (member.type->kind == dvmh::TypeKind::Pointer && reach(view, number, member, root))
                    taken = joinRows(view, {number, end - 1});
                return true;
            });
            number += taken;
        }
    }

    bool leadsToVisited(Address pointer, const Operand& root) {
        const auto next = visits_.upper_bound(pointer);
        if (next == visits_.begin())
            return false;
        Visit& visit = std::prev(next)->second;
        return pointer < visit.end && visit.reachedFor(root);
    }

    /// Returns whether the block had not been visited for the root's kind of access.
    bool markVisited(ByteRange block, const Operand& root) {
        const auto next = visits_.upper_bound(block.begin);
        if (next != visits_.begin())
            if (Visit& visit = std::prev(next)->second; visit.rows && block.begin < visit.end) {
                sharesRows_ |= !visit.reachedFor(root);
                return false;
            }
        return !std::exchange(visits_.try_emplace(next, block.begin, Visit{block.end})->second.reachedFor(root), true);
    }

    /// A pointer may also point just past its block.
    std::optional<Block> blockOf(Address pointer) {
        const std::optional<Block> block = space_.objectAt(pointer);
        return block ? block : space_.blockAt(pointer - 1);
    }

    /// Follows one pointer. Returns whether that added an operand.
    bool reach(const ArrayView& holder, Index number, const Member& member, const Operand& root) {
        const Address place = holder.addressOfElement(number) + member.offset;
        StoredPointer stored{place, valueIn<Address>(place), root};
        if (stored.value == 0 || leadsToVisited(stored.value, root))
            return false;
        const std::optional<Block> block = finder_ != nullptr ? (*finder_)(stored) : blockOf(stored.value);
        const Address pointer = stored.value;
        if (!block)
            stray_.insert(pointer);
        if (!block || !markVisited(block->range, root))
            return false;

        static constexpr dvmh::Type rawByte{dvmh::TypeKind::Bytes, 1, nullptr, {}, false};
        const dvmh::Type* inner = member.type->inner;
        const dvmh::Type* element = inner != nullptr && inner->size > 0 ? inner : &rawByte;
        Operand& operand = reached_.emplace_back();
        operand.reachedFrom = root.view.name;
        operand.view = {holder.name.size() < longestName ? holder.spell(number) + spellMember(*holder.element, member)
                                                         : root.view.name + "...",
                        element,
                        holder.language,
                        // From the block's first whole element, wherever this pointer happens to point.
                        pointer - ((pointer - block->range.begin) / element->size * element->size),
                        {{0, DVMH_UNKNOWN, element->size}}};
        operand.view.dimensions[0].lower = (operand.view.base - pointer) / element->size;
        operand.form = dvmh::Form::Pointer;
        operand.constant = block->readOnly();
        operand.access = dvmh::InMemory | (root.has(dvmh::WrittenBeyond) && !block->readOnly() ? dvmh::Written : 0);
        operand.block = block;
        operand.whole = ByteRange{operand.view.base, block->range.end};
        keepCurrent(operand, ByteSet(block->range));
        return true;
    }

    /// How many of the table's `entries` lead to blocks of one size, `pitch` apart, that are in no other operand.
    [[nodiscard]] Index countRows(const ArrayView& table, Interval entries, ByteRange first, Index pitch) const {
        const auto pointer = valueIn<Address>(table.addressOfElement(entries.first));
        const auto visited = visits_.upper_bound(first.begin);
        return space_.countLikeBlocks(first, pitch, [&](Index row) {
            const Address begin = first.begin + (row * pitch);
            return row < entries.size() &&
                   valueIn<Address>(table.addressOfElement(entries.first + row)) == pointer + (row * pitch) &&
                   (visited == visits_.end() || begin < visited->first) && !namedBlocks_.contains(begin);
        });
    }

    /// Extends the newest operand, which the first of `entries` led to, by the rows after it. Returns its number of
    /// rows.
    Index joinRows(const ArrayView& table, Interval entries) {
        Operand& operand = reached_.back();
        ArrayView& view = operand.view;
        const Index elementBytes = view.element->size;
        if (!joinsRows_ || table.element->kind != dvmh::TypeKind::Pointer || table.language != dvmh::Language::C ||
            table.dimensions.empty() || table.name.size() >= longestName || view.element->holdsPointers)
            return 1;
        const Index subscript = table.subscriptsOf(entries.first).back();
        if (table.dimensions.size() > 1)
            entries.last = std::min(entries.last, entries.first + table.dimensions.back().extent - subscript - 1);
        const ByteRange first = operand.knownObject().value_or(ByteRange{});
        if (entries.size() < 2 || view.base != first.begin || first.size() % elementBytes != 0)
            return 1;
        const Index pitch = valueIn<Address>(table.addressOfElement(entries.first + 1)) -
                            valueIn<Address>(table.addressOfElement(entries.first));
        if (pitch % elementBytes != 0 || !isPadding(pitch - first.size(), first.size()))
            return 1;
        const Index rows = countRows(table, entries, first, pitch);
        if (rows < 2)
            return 1;

        view.name.erase(view.name.rfind('['));
        view.dimensions = {{table.dimensions.back().lower + subscript, rows, pitch},
                           {view.dimensions[0].lower, first.size() / elementBytes, elementBytes}};
        view.strided = true;
        operand.form = dvmh::Form::Array;
        operand.block.reset();
        operand.whole = view.declared();
        keepCurrent(operand, view.bytesOf(view.allElements()));

        Visit& visit = visits_.at(first.begin);
        sharesRows_ |= visit.toRead && visit.toWrite;
        visit.end = view.declared().end;
        visit.rows = true;
        return rows;
    }

    AddressSpace& space_;
    const BlockFinder* finder_ = nullptr;
    bool joinsRows_;
    bool sharesRows_ = false;
    std::set<Address> namedBlocks_;
    std::deque<Operand> reached_;
    std::map<Address, Visit> visits_;
    std::set<Address> stray_;
};

ByteRange rowNumbered(const ArrayView& rows, Index number) {
    const Address begin = rows.base + (number * rows.dimensions[0].pitch);
    return {begin, begin + (rows.dimensions[1].extent * rows.element->size)};
}

} // namespace

ReachedBlocks followPointers(const std::vector<const Operand*>& roots, std::span<const Operand> named,
                             AddressSpace& space) {
    for (bool joinsRows = true;; joinsRows = false) {
        PointerWalk walk(space, named, joinsRows);
        for (const Operand* root : roots)
            walk.from(*root);
        if (!walk.sharesRows())
            return walk.finish();
    }
}

ReachedBlocks followPointersTo(const std::vector<const Operand*>& roots, const BlockFinder& finder,
                               AddressSpace& space) {
    PointerWalk walk(space, finder);
    for (const Operand* root : roots)
        walk.from(*root);
    return walk.finish();
}

ByteRange nearestRow(const Operand& rows, Address address) {
    const ArrayView::Dimension& outer = rows.view.dimensions[0];
    const ByteRange first = rowNumbered(rows.view, 0);
    // A gap of one element goes with the row before it: loops more often run past the end.
    const Index before = (outer.pitch - first.size()) / rows.view.element->size / 2 * rows.view.element->size;
    const Index number = floorDivide(address - first.begin + before, outer.pitch);
    return rowNumbered(rows.view, std::clamp<Index>(number, 0, outer.extent - 1));
}

Operand singleRow(const Operand& rows, ByteRange row) {
    const ArrayView::Dimension& outer = rows.view.dimensions[0];
    const Index subscript = outer.lower + ((row.begin - rows.view.base) / outer.pitch);
    Operand single = rows;
    single.view = {spellSubscripts(rows.view.name, {std::to_string(subscript)}, rows.view.language),
                   rows.view.element,
                   rows.view.language,
                   row.begin,
                   {{rows.view.dimensions[1].lower, DVMH_UNKNOWN, rows.view.element->size}}};
    single.form = dvmh::Form::Pointer;
    single.block = Block{row};
    single.whole = row;
    keepCurrent(single, ByteSet(row));
    return single;
}

void forEachRow(const Operand& rows, const std::function<void(ByteRange)>& visit) {
    for (Index number = 0; number < rows.view.dimensions[0].extent; ++number)
        visit(rowNumbered(rows.view, number));
}

} // namespace dvm
