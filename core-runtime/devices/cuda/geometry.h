#pragma once

#include "core-runtime/index/index_set.h"

#include <array>

namespace dvm::cuda {

constexpr Index warp = 32;
constexpr Index largestBlock = 1024;

/// Brings the value within the limits, and rounds it up to a power of two.
Index powerOfTwoUp(Index value, Index least = 1, Index most = largestBlock);

/// x, y and z.
using Extents = std::array<Index, 3>;

/// The shape of a launch. A thread block's size is a power of two, and at least a warp.
struct Geometry {
    Extents block;
    Extents grid;
    int sharedBytes = 0;
};

/// x follows the last axis, with `points` iterations a thread; y the one before; z all others.
/// A hint is rounded to what the kernel can use.
Geometry chooseGeometry(const std::vector<Index>& counts, int points, Extents hint, Index mostThreads);

} // namespace dvm::cuda
