#include "core-runtime/execution/kernels/jam_choice.h"

#include <algorithm>

namespace dvm {
namespace {

/// With fewer, a GPU has too few tiles, and is better filled by dividing the inner loop.
constexpr Index fewestJammedIterations = Index{1} << 14;
/// Tiles are numbered in 32 bits.
constexpr Index mostJammedIterations = Index{1} << 33;
constexpr Index fewestTileColumns = 16;
constexpr Index fewestTileRows = 4;
/// The distance between two indices of a tile must fit in an `int`.
constexpr Index largestTileStep = Index{1} << 16;

} // namespace

bool suitsJamming(const StepRun& step) {
    const dvmh::JamTraits& traits = step.step.jam;
    const IterationSpace& space = step.space;
    if (traits.bytes == 0 || space.iterations < fewestJammedIterations || space.iterations > mostJammedIterations ||
        step.blockHint[0] > 0 || step.region.linked.needsOf(step.step).pool)
        return false;
    const dvmh::List<int>& order = step.step.order;
    const auto hasShortStep = [](const IterationSpace::Axis& axis) { return std::abs(axis.step) <= largestTileStep; };
    const auto isAliased = [&](const StepRun::Use& use) {
        return use.has(dvmh::Written) && step.isAliased(*use.operand);
    };
    return space.axes[order[order.count - 1]].count >= fewestTileColumns &&
           (order.count == 1 || space.axes[order[order.count - 2]].count >= fewestTileRows) &&
           std::ranges::all_of(space.axes, hasShortStep) &&
           !(traits.storesEarly && std::ranges::any_of(step.uses, isAliased));
}

} // namespace dvm
