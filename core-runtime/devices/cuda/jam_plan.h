// How a GPU runs a kernel's jammed form (dvmh_kernel_jam.h).
#pragma once

#include "core-runtime/devices/cuda/geometry.h"
#include "core-runtime/include/dvmh_unit.h"

namespace dvm::cuda {

/// The constants that the form is compiled for.
struct JamPlan {
    Index threadColumns = 1;
    Index threadRows = 1;
    Index columns = 1;
    Index rows = 1;
    Index adjacent = 1;
    Index mostPasses = 1;
    Index unroll = 1;
    Index residentBlocks = 1; ///< A multiprocessor must have registers for this many thread blocks.

    auto operator<=>(const JamPlan&) const = default;

    [[nodiscard]] Index threads() const { return threadColumns * threadRows; }
    /// The counts are those of the loops, from the slowest in memory to the fastest.
    [[nodiscard]] Index tiles(const std::vector<Index>& counts) const;
};

JamPlan planJam(const dvmh::JamTraits& traits, const std::vector<Index>& counts);

/// A guess at the plan, before the counts are known.
JamPlan planForLongLoops(const dvmh::Step& step);

} // namespace dvm::cuda
