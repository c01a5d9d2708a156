#include "core-runtime/devices/cuda/geometry.h"

#include <algorithm>
#include <bit>

namespace dvm::cuda {
namespace {

constexpr Index usualThreads = 256;
constexpr Index deepestBlock = 64;
constexpr int pointsOfBatch = 4;

Index volume(const Extents& block) {
    return block[0] * block[1] * block[2];
}

Extents usualBlock(const Extents& threads, int points, Index size) {
    // A light stencil waits for the shared cache unless a thread block has two rows, which share their loads.
    // Threads with several batches of points cover a row quickly, and do best with four.
    const Index wantedRows = points > pointsOfBatch ? 4 : std::min(points, 2);
    const Index leastRows = std::min(wantedRows, powerOfTwoUp(threads[1]));
    Extents block{std::min(powerOfTwoUp(threads[0]), size / leastRows), 1, 1};
    // Narrow the thread block while more than an eighth of a row's threads would idle.
    while (block[0] > warp && divideUp(threads[0], block[0]) * block[0] * 7 > threads[0] * 8)
        block[0] /= 2;
    block[1] = std::min(powerOfTwoUp(threads[1]), size / block[0]);
    block[2] = std::min({powerOfTwoUp(threads[2]), size / volume(block), deepestBlock});
    return block;
}

} // namespace

Index powerOfTwoUp(Index value, Index least, Index most) {
    return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(std::clamp(value, least, most))));
}

Geometry chooseGeometry(const std::vector<Index>& counts, int points, Extents hint, Index mostThreads) {
    Extents threads{1, 1, 1};
    for (std::size_t axis = 0; axis < counts.size(); ++axis)
        threads[std::min<std::size_t>(counts.size() - 1 - axis, 2)] *= counts[axis];
    threads[0] = divideUp(threads[0], points);

    // A kernel that cannot have the largest thread block has so many registers that few fit in a multiprocessor.
    // Smaller ones leave less of it unused. They also suit threads that run several batches of points, and a
    // light loop of one row.
    const bool small = mostThreads < largestBlock || points > (counts.size() == 1 ? 1 : pointsOfBatch);
    Extents block = usualBlock(threads, points, small ? usualThreads / 2 : usualThreads);
    if (hint[0] > 0)
        block = {powerOfTwoUp(hint[0]), powerOfTwoUp(hint[1]), std::min(powerOfTwoUp(hint[2]), deepestBlock)};
    for (std::size_t d = block.size(); d-- > 0;)
        while (volume(block) > mostThreads && block[d] > 1)
            block[d] /= 2;
    while (volume(block) < warp)
        block[0] *= 2;
    return {block, {divideUp(threads[0], block[0]), divideUp(threads[1], block[1]), divideUp(threads[2], block[2])}};
}

} // namespace dvm::cuda
