#include "translator/fortran/lowering/masked_stores.h"

#include <llvm/ADT/ScopeExit.h>

namespace dvm::fortran {

void MaskedStores::store(const Entity& target, const Entity& value) {
    const Entity source = target.isArray() ? out_.settled(value) : value;
    const bool resizes = target.type->kind == model::TypeKind::Bytes && target.type->size != value.type->size;
    const Expressions extents = (source.isArray() && source.size() ? source : target).extents();
    forEachSelected(extents, [&](const Expressions& positions) {
        const Expression* element = out_.nth(source, positions);
        if (resizes)
            element = out_.intrinsic("resizedText", target.type, {element, build_.make(Kind::Zero, target.type)});
        out_.assign(out_.nth(target, positions), element);
    });
}

void MaskedStores::forEachSelected(const Expressions& extents, const std::function<void(const Expressions&)>& work) {
    const auto atPosition = [&](const Expressions& positions) {
        const std::function<void(std::size_t)> under = [&](std::size_t mask) {
            if (mask < selection_.masks.size() && !extents.empty())
                out_.when(out_.nth(selection_.masks[mask], positions), [&] { under(mask + 1); });
            else
                work(positions);
        };
        under(0);
    };
    if (!extents.empty() && selection_.positions.size() == extents.size())
        atPosition(selection_.positions);
    else
        out_.forEach(extents, atPosition);
}

void MaskedStores::underMask(const Entity& mask, const Work& work) {
    selection_.masks.push_back(mask);
    const auto leave = llvm::make_scope_exit([&] { selection_.masks.pop_back(); });
    work();
}

Entity MaskedStores::held(const Entity& mask) {
    if (selection_.positions.empty())
        return out_.snapshot(mask);
    const Expression* value = out_.copyOf(out_.nth(mask, selection_.positions));
    return out_.computed(mask.type, mask.extents(), [value](const Expressions&) { return value; });
}

} // namespace dvm::fortran
