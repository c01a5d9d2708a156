#include "core-runtime/data/follow_pointers.h"

#include <array>
#include <deque>
#include <ranges>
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
    PointerWalk(AddressSpace& space, UsedMembers& members, std::span<const Operand> named, bool joinsRows)
        : space_(space), members_(members), joinsRows_(joinsRows) {
        for (const Operand& operand : named)
            if (operand.block && operand.reachedFrom.empty())
                namedBlocks_.insert(operand.block->range.begin);
    }

    PointerWalk(AddressSpace& space, UsedMembers& members, const BlockFinder& finder)
        : space_(space), members_(members), finder_(&finder), joinsRows_(false) {}

    /// Breadth first, as a linked list would overflow the stack.
    void from(const Operand& root) {
        const std::size_t first = reached_.size();
        scan(root, {root, root.has(dvmh::WrittenBeyond)});
        for (std::size_t next = first; next < reached_.size(); ++next)
            scan(reached_[next], {root, reachedToWrite_[next]});
    }

    /// Whether a joined row belongs to a second operand too, and so would have two copies.
    [[nodiscard]] bool sharesRows() const { return sharesRows_; }

    ReachedBlocks finish() {
        return {{std::make_move_iterator(reached_.begin()), std::make_move_iterator(reached_.end())},
                {stray_.begin(), stray_.end()},
                std::move(pointers_)};
    }

private:
    static constexpr std::size_t longestName = 120;

    /// How the walk has come to some memory.
    struct Way {
        const Operand& root;
        bool toWrite;
        /// The pointer leads to a pointer. That may be a member which the code does not name.
        bool asTable = false;
    };

    /// A block, or joined rows.
    struct Visit {
        Address end;
        bool rows = false;
        std::array<std::array<bool, 2>, 2> ways{};

        bool& reachedBy(const Way& way) { return ways.at(way.asTable ? 1 : 0).at(way.toWrite ? 1 : 0); }
    };

    void scan(const Operand& holder, const Way& way) {
        const ArrayView& view = holder.view;
        const std::vector<UsedMembers::Pointer>& followed = members_.layoutOf(*view.element).followed;
        if (followed.empty())
            return;
        // A variable that is passed by value has no sections.
        const ByteRange range = holder.has(dvmh::ByValue) ? holder.whole.value_or(ByteRange{})
                                                          : (holder.in | holder.out | holder.local).hull();
        const Index first = view.elementAt(range.begin + view.element->size - 1);
        const Index end = view.elementAt(range.end);
        if (first >= end)
            return;
        for (const UsedMembers::Pointer& pointer : followed)
            pointers_.addTable(view.addressOfElement(first) + pointer.member.offset, view.element->size, end - first);
        for (Index number = first; number < end;) {
            Index taken = 1;
            for (const UsedMembers::Pointer& pointer : followed)
                if (reach(view, number, pointer.member, wayThrough(pointer, way)))
                    taken = joinRows(view, {number, end - 1});
            number += taken;
        }
    }

    /// What is written of a structure with pointers depends on its members, not on the pointer that leads to it.
    static Way wayThrough(const UsedMembers::Pointer& pointer, const Way& toHolder) {
        using enum UsedMembers::Pointer::Target;
        const dvmh::Type* target = pointer.member.type->inner;
        while (target != nullptr && target->kind == dvmh::TypeKind::Array)
            target = target->inner;
        const bool asTable = target != nullptr && target->kind == dvmh::TypeKind::Pointer;
        const bool holdsPointers = target != nullptr && target->holdsPointers;
        const bool toWrite = (holdsPointers && !asTable) || pointer.target == Written ||
                             (pointer.target == AsHolder && toHolder.toWrite);
        return {toHolder.root, toWrite && toHolder.root.has(dvmh::WrittenBeyond), asTable};
    }

    bool leadsToVisited(Address pointer, const Way& way) {
        const auto next = visits_.upper_bound(pointer);
        if (next == visits_.begin())
            return false;
        Visit& visit = std::prev(next)->second;
        return pointer < visit.end && visit.reachedBy(way);
    }

    /// Returns whether the block had not been visited in this way.
    bool markVisited(ByteRange block, const Way& way) {
        const auto next = visits_.upper_bound(block.begin);
        if (next != visits_.begin())
            if (Visit& visit = std::prev(next)->second; visit.rows && block.begin < visit.end) {
                sharesRows_ |= !visit.reachedBy(way);
                return false;
            }
        return !std::exchange(visits_.try_emplace(next, block.begin, Visit{block.end})->second.reachedBy(way), true);
    }

    /// A pointer may also point just past its block.
    std::optional<Block> blockOf(Address pointer) {
        const std::optional<Block> block = space_.objectAt(pointer);
        return block ? block : space_.blockAt(pointer - 1);
    }

    /// Follows one pointer. Returns whether that added an operand.
    bool reach(const ArrayView& holder, Index number, const Member& member, const Way& way) {
        const Operand& root = way.root;
        const Address place = holder.addressOfElement(number) + member.offset;
        StoredPointer stored{place, valueIn<Address>(place), root};
        if (stored.value == 0 || leadsToVisited(stored.value, way))
            return false;
        const std::optional<Block> block = finder_ != nullptr ? (*finder_)(stored) : blockOf(stored.value);
        const Address pointer = stored.value;
        if (!block)
            stray_.insert(pointer);
        if (!block || !markVisited(block->range, way))
            return false;

        static constexpr dvmh::Type rawByte{dvmh::TypeKind::Bytes, 1, nullptr, {}, false};
        const dvmh::Type* inner = member.type->inner;
        const dvmh::Type* element = inner != nullptr && inner->size > 0 ? inner : &rawByte;
        Operand& operand = reached_.emplace_back();
        reachedToWrite_.push_back(way.toWrite);
        const UsedMembers::Layout& layout = members_.layoutOf(*element);
        const bool written = element->holdsPointers ? root.has(dvmh::WrittenBeyond) && layout.written : way.toWrite;
        operand.reachedFrom = root.view.name;
        operand.leadsOn = !layout.followed.empty();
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
        operand.access = dvmh::InMemory | (written && !block->readOnly() ? dvmh::Written : 0);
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
        keepCurrent(operand, view.bytesOf(view.allElements()));
        operand.whole = operand.block->range = operand.in.hull();

        Visit& visit = visits_.at(first.begin);
        sharesRows_ |= std::ranges::count(visit.ways | std::views::join, true) > 1;
        visit.end = operand.block->range.end;
        visit.rows = true;
        return rows;
    }

    AddressSpace& space_;
    UsedMembers& members_;
    const BlockFinder* finder_ = nullptr;
    bool joinsRows_;
    bool sharesRows_ = false;
    std::set<Address> namedBlocks_;
    std::deque<Operand> reached_;
    std::vector<bool> reachedToWrite_;
    StoredPointers pointers_;
    std::map<Address, Visit> visits_;
    std::set<Address> stray_;
};

} // namespace

ReachedBlocks followPointers(const std::vector<const Operand*>& roots, std::span<const Operand> named,
                             AddressSpace& space, UsedMembers members) {
    for (bool joinsRows = true;; joinsRows = false) {
        PointerWalk walk(space, members, named, joinsRows);
        for (const Operand* root : roots)
            walk.from(*root);
        if (!walk.sharesRows())
            return walk.finish();
    }
}

ReachedBlocks followPointersTo(const std::vector<const Operand*>& roots, const BlockFinder& finder, AddressSpace& space,
                               UsedMembers members) {
    PointerWalk walk(space, members, finder);
    for (const Operand* root : roots)
        walk.from(*root);
    return walk.finish();
}

Rows rowsOf(const Operand& rows) {
    const ArrayView::Dimension& outer = rows.view.dimensions[0];
    return {{rows.view.base, rows.view.base + (rows.view.dimensions[1].extent * rows.view.element->size)},
            outer.pitch,
            outer.extent};
}

ByteRange nearestRow(const Operand& rows, Address address) {
    return rowsOf(rows).nearest(address, rows.view.element->size);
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
    const Rows all = rowsOf(rows);
    for (Index number = 0; number < all.count; ++number)
        visit(all[number]);
}

} // namespace dvm
