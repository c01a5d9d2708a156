// How a GPU runs a step whose iterations are gangs, or that uses the pool (dvmh_kernel_gangs_cuda.h).
#pragma once

#include "core-runtime/devices/cuda/geometry.h"
#include "core-runtime/include/dvmh_unit.h"

namespace dvm::cuda {

/// The constants that such a kernel is compiled for.
struct GangPlan {
    Index lanes = 1;       ///< The threads of a gang: a power of two.
    Index workerLanes = 1; ///< The threads that share an iteration of a loop with other loops for lanes in it.
    Index threads = 0;     ///< Of a thread block, which holds one gang if that is larger than a warp.
    // The shared memory of each gang and of each worker.
    Index gangBytes = 0;
    Index workerBytes = 0;
    bool usesPool = false;
    bool mayEndEarly = false;

    auto operator<=>(const GangPlan&) const = default;

    /// The most gangs to start. Each then runs several iterations.
    [[nodiscard]] Index mostGangs(bool reduces) const;
    [[nodiscard]] Geometry geometry(Index gangs) const;
};

/// The sizes that the program asks for, or zeros.
struct GangHints {
    Index lanes = 0;
    Index workers = 0;
};

inline bool runsInGangs(const dvmh::Needs& needs) {
    return needs.lanes || needs.pool;
}

/// If `needs.laneIterations` is 1, each gang is one thread.
GangPlan planGangs(const dvmh::Needs& needs, Index iterations, GangHints hints);

} // namespace dvm::cuda
