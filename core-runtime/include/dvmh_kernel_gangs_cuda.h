// Runs a kernel whose iterations are gangs, or that uses the pool. Only NVRTC compiles this file.
//
// `Plan` has the members of cuda::GangPlan as constants. A gang may have a single lane. Each gang is one of the
// launch's workers: it runs several iterations, and has its own partial results.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh {

template <Word Bytes>
DVMH_INLINE Arena arenaIn(Blob<Bytes, 16>& memory) {
    const auto begin = reinterpret_cast<Address>(&memory);
    return {begin, begin, begin + Bytes};
}

template <class Plan>
DVMH_INLINE void joinGang(DeviceContext& context, Arena ofLane) {
    constexpr int gangs = Plan::threads / Plan::lanes;
    context.hasPool = Plan::usesPool;
    context.arena = ofLane;
    if constexpr (Plan::lanes > 1) {
        __shared__ Blob<Plan::gangBytes, 16> ofGangs[gangs];
        __shared__ Blob<Plan::workerBytes, 16> ofWorkers[Plan::threads / Plan::workerLanes];
        __shared__ bool abandoned[gangs];
        context.team = {static_cast<int>(threadIdx.x % Plan::lanes), Plan::lanes, false};
        context.workerLanes = Plan::workerLanes;
        context.arena = arenaIn(ofGangs[threadIdx.x / Plan::lanes]);
        context.arenaOfWorker = arenaIn(ofWorkers[threadIdx.x / Plan::workerLanes]);
        context.arenaOfLane = ofLane;
        if constexpr (Plan::mayEndEarly) {
            abandoned[threadIdx.x / Plan::lanes] = false;
            synchronize(context);
            context.abandoned = &abandoned[threadIdx.x / Plan::lanes];
        }
    }
}

/// The iterations of one gang.
struct Share {
    Word first;
    Word end;
    Word stride;
};

/// In the trial, two gangs run the first and the last iteration, which are the largest if sizes follow an index. The
/// other iterations then go to as many gangs as the pool can serve, with a margin.
DVMH_INLINE Share shareWithPool(const DeviceContext& context, Word gang, Word iterations, Word tried) {
    if (context.launch.trial != 0)
        return {gang == 0 ? 0 : iterations - 1, iterations, iterations};
    const Outbox& outbox = context.outbox();
    const Word fitting = outbox.poolBytes / ((2 * outbox.poolUsedInTrial) + 1);
    const Word active = fitting < 1 ? 1 : (fitting < context.launch.workers ? fitting : context.launch.workers);
    return {1 + gang, gang < active ? iterations + 1 - tried : 0, active};
}

template <class Plan, class Kernel>
DVMH_INLINE void runGangs(const Arguments<Kernel>& arguments) {
    using Partial = typename Kernel::Partial;
    DeviceContext context{arguments.launch};
    const Word* words = arguments.words;
    const Word workers = context.launch.workers;
    const Word tried = !Plan::usesPool ? 0 : (workers < gangsOfTrial ? workers : gangsOfTrial);
    const Word gang = (static_cast<Word>(blockIdx.x) * (Plan::threads / Plan::lanes)) + (threadIdx.x / Plan::lanes);
    const bool inTrial = Plan::usesPool && context.launch.trial != 0;
    if (gang >= (inTrial ? tried : workers))
        return;
    Blob<Plan::usesPool ? laneArenaBytes : 0, 16> ofLane;
    joinGang<Plan>(context, arenaIn(ofLane));

    auto* partials = reinterpret_cast<Partial*>(deviceAddress(context.launch.partials));
    Partial partial;
    if (Kernel::reduces && !inTrial && gang < tried)
        partial = partials[gang];
    else
        partial.start(words, Kernel::reducesArrays ? gang : noWorker);
    synchronize(context);

    const Word iterations = iterationCount(words, Kernel::depth);
    const Share share =
        Plan::usesPool ? shareWithPool(context, gang, iterations, tried) : Share{gang, iterations, workers};
    for (Word number = share.first; number < share.end; number += share.stride) {
        Word positions[Kernel::depth + 1];
        locate(words, Kernel::depth, number, positions);
        Kernel::iterate(context, words, partial, positions, number);
    }
    if (Kernel::reduces && context.leads())
        partials[gang] = partial;
}

} // namespace dvmh
