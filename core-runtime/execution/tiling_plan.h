#pragma once

#include "core-runtime/execution/dependences.h"
#include "core-runtime/include/dvmh_kernel_tiling.h"

#include <array>

namespace dvm {

struct TilingRequest {
    struct Stream {
        Index elementBytes = 0;
        ByteRange memory;                        ///< On the device.
        std::vector<std::vector<Index>> offsets; ///< In steps along each axis.
    };

    std::vector<Index> counts;
    Dependences dependences;     ///< Some axis must carry one.
    std::vector<int> order;      ///< As in dvmh::Step.
    std::vector<Stream> streams; ///< None if they must not be staged.
    std::array<Index, 3> blockHint{};
    Index slices = 0; ///< That are at hand, if arrays are reduced.
    Index partialBytes = 0;
};

/// Sets all but the address of the progress.
dvmh::Tiling planTiling(const TilingRequest& request);

/// Whether any column waits for another.
bool needsProgress(const dvmh::Tiling& tiling);

} // namespace dvm
