#include "core-runtime/data/members.h"
#include "core-runtime/data/operand.h"

#include <cstring>
#include <deque>
#include <set>

namespace dvm {
namespace {

class PointerWalk {
public:
    explicit PointerWalk(AddressSpace& space) : space_(space) {}

    /// Breadth first, as a linked list would overflow the stack.
    void from(const Operand& root) {
        const std::size_t first = reached_.size();
        scan(root, root);
        for (std::size_t next = first; next < reached_.size(); ++next)
            scan(reached_[next], root);
    }

    ReachedBlocks finish() {
        return {{std::make_move_iterator(reached_.begin()), std::make_move_iterator(reached_.end())},
                {stray_.begin(), stray_.end()}};
    }

private:
    static constexpr std::size_t longestName = 120;

    void scan(const Operand& holder, const Operand& root) {
        const ArrayView& view = holder.view;
        if (!view.element->holdsPointers)
            return;
        // A variable that is passed by value has no sections.
        const ByteRange range = holder.has(dvmh::ByValue) ? holder.whole.value_or(ByteRange{})
                                                          : (holder.in | holder.out | holder.local).hull();
        for (Index number = view.elementAt(range.begin + view.element->size - 1);
             view.addressOfElement(number + 1) <= range.end; ++number)
            forEachMember(*view.element, [&](const Member& member) {
                if (member.type->kind == dvmh::TypeKind::Pointer)
                    reach(view, number, member, root);
                return true;
            });
    }

    void reach(const ArrayView& holder, Index number, const Member& member, const Operand& root) {
        Address pointer = 0;
        std::memcpy(&pointer, bytesAt(holder.addressOfElement(number) + member.offset), sizeof pointer);
        if (pointer == 0)
            return;
        auto block = space_.objectAt(pointer);
        if (!block)
            block = space_.blockAt(pointer - 1);
        if (!block) {
            stray_.insert(pointer);
            return;
        }
        const bool written = root.has(dvmh::WrittenBeyond);
        if (!seen_.emplace(block->range.begin, written).second)
            return;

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
        operand.access = dvmh::InMemory | (written && !block->readOnly() ? dvmh::Written : 0);
        operand.block = block;
        operand.whole = ByteRange{operand.view.base, block->range.end};
        operand.in = operand.kept = ByteSet(block->range);
        if (operand.has(dvmh::Written))
            operand.out = operand.in;
    }

    AddressSpace& space_;
    std::deque<Operand> reached_;
    std::set<std::pair<Address, bool>> seen_;
    std::set<Address> stray_;
};

} // namespace

ReachedBlocks followPointers(const std::vector<const Operand*>& roots, AddressSpace& space) {
    PointerWalk walk(space);
    for (const Operand* root : roots)
        walk.from(*root);
    return walk.finish();
}

} // namespace dvm
