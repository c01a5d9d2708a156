#include "compare/engine/access/footprint.h"

namespace dvm {

Folding footprintFolding(const ArrayView& view) {
    Folding folding = view.folding();
    if (view.element->kind == dvmh::TypeKind::Record && !view.dimensions.empty() && !view.strided &&
        view.element->size > 1) {
        folding.origin = view.base;
        folding.pitches.insert(folding.pitches.end() - 1, view.element->size);
    }
    return folding;
}

} // namespace dvm
