#include "core-runtime/devices/cuda/gang_plan.h"

#include <algorithm>

namespace dvm::cuda {
namespace {

/// Four neighbouring doubles fill the smallest piece of memory that a GPU loads.
constexpr Index fewestLanes = 4;
/// A thread block of this size can be launched however many registers its kernel uses.
constexpr Index mostLanes = 256;
constexpr Index usualThreads = 128;
constexpr Index usualWorkers = 4;
/// About as many as a large GPU holds at once.
constexpr Index residentThreads = Index{1} << 18;
/// With more shared memory than this for each thread, a GPU holds too few threads.
constexpr Index sharedBytesPerThread = 128;
/// Of the 48 KiB that every GPU gives a thread block, the rest is for reductions and broadcasts.
constexpr Index mostSharedBytes = Index{40} << 10;

/// Many gangs get at most a warp, and few enough lanes for each to have some iterations. Few gangs get more, to fill
/// the GPU.
void chooseLanes(GangPlan& plan, const dvmh::Needs& needs, Index gangs, GangHints hints) {
    constexpr Index iterationsPerLane = 4;
    const Index length = needs.laneIterations > 0 ? needs.laneIterations : mostLanes;
    Index most = powerOfTwoUp(hints.lanes > 0 ? std::min(length, hints.lanes) : length, fewestLanes, mostLanes);
    plan.lanes = std::min(powerOfTwoUp(length / iterationsPerLane, fewestLanes, warp), most);
    if (needs.nestedLanes) {
        plan.workerLanes = std::min(most, warp);
        const Index workers = powerOfTwoUp(hints.workers > 0 ? hints.workers : usualWorkers, 1, mostLanes);
        plan.lanes = std::min(plan.workerLanes * workers, mostLanes);
        most = hints.workers > 0 ? plan.lanes : mostLanes;
    }
    while (plan.lanes < most && 2 * gangs * plan.lanes < residentThreads)
        plan.lanes *= 2;
    // Long gangs that fill the GPU only a few times leave much of it idle at the end.
    constexpr Index longShare = 64;
    constexpr Index enoughRounds = 16;
    while (plan.lanes < most && !needs.nestedLanes && length > longShare * plan.lanes &&
           gangs * plan.lanes < enoughRounds * residentThreads)
        plan.lanes *= 2;
    while (plan.lanes < mostLanes && needs.gangBytes > plan.lanes * sharedBytesPerThread)
        plan.lanes *= 2;
    if (!needs.nestedLanes)
        plan.workerLanes = std::min(plan.lanes, warp);
}

/// Variables that do not fit in shared memory come from the pool. So do arrays that are sized at run time, if they turn
/// out to be larger than the room that is left for them.
void chooseMemory(GangPlan& plan, const dvmh::Needs& needs) {
    const auto fits = [&] {
        return (plan.threads / plan.lanes * plan.gangBytes) + (plan.threads / plan.workerLanes * plan.workerBytes) <=
               mostSharedBytes;
    };
    plan.gangBytes = needs.gangBytes;
    plan.workerBytes = needs.nestedLanes && plan.workerLanes < plan.lanes ? needs.workerBytes : 0;
    plan.usesPool |= !fits();
    if (!plan.usesPool)
        return;
    const Index share = needs.nestedLanes ? sharedBytesPerThread / 2 : sharedBytesPerThread;
    plan.gangBytes = plan.lanes * share;
    plan.workerBytes = needs.nestedLanes ? plan.workerLanes * share : 0;
}

} // namespace

Index GangPlan::mostGangs(bool reduces) const {
    // A gang keeps what it has taken from the pool, and leaves a partial result of each reduction.
    if (usesPool)
        return residentThreads / lanes;
    return reduces ? 8 * residentThreads / lanes : Index{1} << 30;
}

Geometry GangPlan::geometry(Index gangs) const {
    return {{threads, 1, 1}, {divideUp(gangs, threads / lanes), 1, 1}};
}

GangPlan planGangs(const dvmh::Needs& needs, Index iterations, GangHints hints) {
    GangPlan plan{.threads = usualThreads, .usesPool = needs.pool};
    if (needs.lanes && needs.laneIterations == 1) {
        plan.usesPool |= needs.gangBytes > 0;
    } else if (needs.lanes) {
        chooseLanes(plan, needs, std::min(iterations, residentThreads), hints);
        plan.threads = plan.lanes > warp ? plan.lanes : usualThreads;
        chooseMemory(plan, needs);
    }
    plan.mayEndEarly = needs.stops || plan.usesPool;
    return plan;
}

} // namespace dvm::cuda
