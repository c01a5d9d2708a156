#pragma once

#include "core-runtime/data/operand.h"

namespace dvm {

/// The bytes that one execution of a step accessed.
struct Footprint {
    struct Accesses {
        ByteSet read; ///< Read before the step wrote them. Left empty where no read could be a fault.
        ByteSet written;
    };

    std::map<Address, Accesses> ofStorage; ///< By the storage's first address.
    /// For each distributed array's storage, by its first address: what each simulated process reads from its shadows.
    std::map<Address, std::vector<ByteSet>> simulatedShadowReads;
};

/// Gives an array of structures a dimension for the element, so that accesses to some members of each are a few boxes.
Folding footprintFolding(const ArrayView& view);

} // namespace dvm
