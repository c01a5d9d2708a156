#pragma once

#include "translator/fortran/lowering/lowering_part.h"

#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {

/// Stores into arrays and scalars, under the masks of the enclosing WHERE constructs.
class MaskedStores : LoweringPart {
public:
    struct Selection {
        std::vector<Entity> masks;
        Expressions positions; ///< Empty for all.
    };

    explicit MaskedStores(const BodyContext& context) : LoweringPart(context) {}

    void store(const Entity& target, const Entity& value);
    /// Does the work at each position that the masks select.
    void forEachSelected(const Expressions& extents, const std::function<void(const Expressions&)>& work);

    void underMask(const Entity& mask, const Work& work);
    /// From now on, an array statement does the work of only this position, which counts from zero.
    void selectPosition(Expressions positions) { selection_.positions = std::move(positions); }
    /// The mask's present values, which later stores do not change.
    Entity held(const Entity& mask);
    /// No mask and no selected position applies while the result lives.
    [[nodiscard]] llvm::SaveAndRestore<Selection> suspendMasks() { return {selection_, Selection()}; }
    [[nodiscard]] bool isMasked() const { return !selection_.masks.empty(); }

private:
    Selection selection_;
};

} // namespace dvm::fortran
