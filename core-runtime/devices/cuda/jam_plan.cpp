#include "core-runtime/devices/cuda/jam_plan.h"

#include <algorithm>

namespace dvm::cuda {
namespace {

constexpr Index jamThreads = 128;
/// A thread keeps at most this much of its points' results in registers.
constexpr Index mostResultBytes = 512;
/// The most operations that a thread makes in a pass. Beyond that, its loads take little of the time.
constexpr Index mostOperationsInPass = 192;
constexpr Index widestLoadBytes = 16;
/// With fewer tiles, a large GPU's multiprocessors have too few warps.
constexpr Index enoughTiles = 1024;
/// The same for tiles that stage their rows and columns, which need fewer warps; and even fewer if they are small.
constexpr Index enoughStagedTiles = 400;
constexpr Index stagedTilesForPoint = 40;

Index mostPointsOf(const dvmh::JamTraits& traits, bool hasRows) {
    const Index operations = std::max(traits.operations, 1);
    if (hasRows && traits.stagedLoops > 0)
        return std::min({Index{64}, mostResultBytes / traits.bytes, mostOperationsInPass / operations});
    return std::min(
        {Index{hasRows ? 16 : 4}, mostResultBytes / 4 / traits.bytes, mostOperationsInPass / 2 / operations});
}

/// Leaves a thread about twice the registers that its results take, and at least 128.
Index residentBlocksFor(Index resultBytes) {
    if (resultBytes > mostResultBytes / 2)
        return 2;
    return resultBytes > mostResultBytes / 4 ? 3 : 4;
}

} // namespace

Index JamPlan::tiles(const std::vector<Index>& counts) const {
    Index total = divideUp(counts.back(), threadColumns * columns);
    for (std::size_t axis = 0; axis + 1 < counts.size(); ++axis)
        total *= axis + 2 == counts.size() ? divideUp(counts[axis], threadRows * rows) : counts[axis];
    return total;
}

JamPlan planJam(const dvmh::JamTraits& traits, const std::vector<Index>& counts) {
    const bool hasRows = counts.size() > 1;
    const bool stagesBoth = hasRows && traits.stagedLoops > 0;
    JamPlan plan{.threadColumns = jamThreads, .mostPasses = 2 * jamThreads, .unroll = 8};
    if (stagesBoth)
        plan = {.threadColumns = 16, .mostPasses = 32, .unroll = 8};
    else if (hasRows)
        plan = {.threadColumns = 32, .unroll = 4};
    plan.threadRows = jamThreads / plan.threadColumns;

    const auto grow = [&](Index JamPlan::* side, Index threads, Index count) {
        JamPlan larger = plan;
        larger.*side *= 2;
        const Index points = larger.columns * larger.rows;
        const Index fewestTiles = stagesBoth ? std::min(points * stagedTilesForPoint, enoughStagedTiles) : enoughTiles;
        const bool grows = threads * plan.*side < count && larger.tiles(counts) >= fewestTiles &&
                           points <= mostPointsOf(traits, hasRows);
        plan = grows ? larger : plan;
        return grows;
    };
    for (bool grown = true; grown;) {
        grown = hasRows && grow(&JamPlan::rows, plan.threadRows, counts.end()[-2]);
        grown |= grow(&JamPlan::columns, plan.threadColumns, counts.back());
    }
    if (stagesBoth)
        plan.adjacent = std::min(plan.columns, widestLoadBytes / traits.stagedBytes);
    plan.residentBlocks = residentBlocksFor(plan.columns * plan.rows * traits.bytes);
    return plan;
}

JamPlan planForLongLoops(const dvmh::Step& step) {
    constexpr Index longLoop = Index{1} << 16;
    return planJam(step.jam, std::vector<Index>(std::min(step.axes.count, 2), longLoop));
}

} // namespace dvm::cuda
