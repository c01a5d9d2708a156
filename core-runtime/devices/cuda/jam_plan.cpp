#include "core-runtime/devices/cuda/jam_plan.h"

#include <algorithm>
#include <bit>

namespace dvm::cuda {
namespace {

constexpr Index jamThreads = 128;
/// With fewer tiles, a large GPU's multiprocessors have too few warps.
constexpr Index enoughTiles = 256;
/// A thread keeps at most this much of its points' results in registers.
constexpr Index resultBytes = 256;
/// Loads take little of the time of a pass with more operations than this.
constexpr Index operationsOfLightPass = 12;
constexpr Index widestLoadBytes = 16;

Index mostPointsOf(const dvmh::JamTraits& traits, bool hasRows) {
    if (traits.operations > operationsOfLightPass)
        return 2;
    const Index limit = traits.stagedLoops > 0 && hasRows ? 64 : 8;
    return static_cast<Index>(
        std::bit_floor(static_cast<std::size_t>(std::clamp(resultBytes / traits.bytes, Index{1}, limit))));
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
    JamPlan plan{.threadColumns = jamThreads, .mostPasses = jamThreads, .unroll = 4, .residentBlocks = 4};
    if (stagesBoth)
        plan = {.threadColumns = 16, .mostPasses = 16, .unroll = 8, .residentBlocks = 3};
    else if (hasRows)
        plan.threadColumns = 32;
    plan.threadRows = jamThreads / plan.threadColumns;

    const auto grow = [&](Index JamPlan::* side, Index threads, Index count) {
        JamPlan larger = plan;
        larger.*side *= 2;
        const bool grows = threads * plan.*side < count && larger.tiles(counts) >= enoughTiles &&
                           larger.columns * larger.rows <= mostPointsOf(traits, hasRows);
        plan = grows ? larger : plan;
        return grows;
    };
    for (bool grown = true; grown;) {
        grown = hasRows && grow(&JamPlan::rows, plan.threadRows, counts.end()[-2]);
        // Without staging, rows go first: their points share what a stencil reads.
        if (stagesBoth || !grown)
            grown |= grow(&JamPlan::columns, plan.threadColumns, counts.back());
    }
    if (stagesBoth)
        plan.adjacent = std::min(plan.columns, widestLoadBytes / traits.stagedBytes);
    return plan;
}

JamPlan planForLongLoops(const dvmh::Step& step) {
    constexpr Index longLoop = Index{1} << 16;
    return planJam(step.jam, std::vector<Index>(std::min(step.axes.count, 2), longLoop));
}

} // namespace dvm::cuda
