#pragma once

#include "core-runtime/execution/iteration/dependences.h"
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
    Index slices = 0; ///< The slices that are available, if arrays are reduced.
    Index partialBytes = 0;
};

/// Plans how a GPU runs a loop with dependences. The caller must still set `progress`.
dvmh::Tiling planTiling(const TilingRequest& request);

/// The numbers of the plan's words that give a column's shape, and so seldom change from one launch to the next.
std::vector<std::size_t> wordsOfColumnShape(std::size_t axes, std::size_t streams);

/// Whether any column waits for another.
bool needsProgress(const dvmh::Tiling& tiling);

} // namespace dvm
