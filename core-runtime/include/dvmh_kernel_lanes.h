// Loops for lanes, and local memory beyond a thread's stack.
//
// A *team* is the threads that run a piece of code together: a gang, one of its workers, or a single lane. All threads
// of a team run the statements between its loops, each with its own copy of the scalars. Whatever has another effect is
// done by the team's first thread, its *leader*, between two barriers. On the host every team is one thread.
//
// Both forms offer the same names to generated code:
//   once(context, place) = value             a store by a team
//   DVMH_BY_LEADER(function)(arguments...)   a call by a team, of a function that is written for one thread
//   DVMH_WITH_LANES(symbol, function)(...)   a call by a team, of a function of another file that may have lanes
//   synchronize(context)                     a barrier for the team
//   spread<Nested>(context, range, loop)     the team's share of a loop: `more`, `advance`, `index` and `end`
//   DVMH_IN_TURNS(lanes) { ...; advance }    such a loop with a light body, whose iterations a GPU overlaps
//   reduceInLanes<Operation>(context, prior) `open` and `close` around each iteration, and then `finish`
//   spreadForwards, dealToLanes              for an optional loop: `spread` and `reduceInLanes` in a GPU's order of
//   sums DVMH_USES_LANES()                        whether this launch gives its optional loops to lanes
//   testPromise(context, loop)               for a loop that runs in order: `next` begins each of its iterations
//   DVMH_SCRATCH(name, type)                 declares a variable in the team's memory
//   LateArray                                the same for an array that is sized at run time
//   ScratchScope                             frees both kinds at the end of its scope
#pragma once

#include "dvmh_kernel.h"

#define DVMH_USES_LANES() usesLanes(context)

namespace dvmh {

/// The values of a loop's index.
template <class T>
struct IndexRange {
    T first;
    Word step;
    Word count;

    [[nodiscard]] DVMH_INLINE T at(Word number) const {
        return static_cast<T>(static_cast<u64>(first) + (static_cast<u64>(number) * static_cast<u64>(step)));
    }
};

/// The range that goes up to `limit`, or down to it if `step` is negative.
template <class T, class Limit>
DVMH_INLINE IndexRange<T> indexRange(T first, Limit limit, Word step, bool includesLimit) {
    using Common = decltype(first + limit);
    const Common low = step > 0 ? static_cast<Common>(first) : static_cast<Common>(limit);
    const Common high = step > 0 ? static_cast<Common>(limit) : static_cast<Common>(first);
    if (step == 0 || high < low || (high == low && !includesLimit))
        return {first, step, 0};
    const u64 distance = static_cast<u64>(high) - static_cast<u64>(low) - (includesLimit ? 0 : 1);
    return {first, step, static_cast<Word>(distance / static_cast<u64>(step > 0 ? step : -step)) + 1};
}

struct UntestedPromise {
    static DVMH_INLINE void next() {}
};

/// Only the checker tests a promise of independence.
DVMH_INLINE UntestedPromise testPromise(const DeviceContext& /*context*/, const void* /*loop*/) {
    return {};
}

/// The result of a reduction, from the value before its loop and the lanes' merged values.
template <class Operation, class T>
DVMH_INLINE T withPrior(T prior, T merged) {
    return Operation::withPrior ? Operation::apply(prior, merged) : merged;
}

} // namespace dvmh

#ifdef __CUDACC_RTC__
#include "dvmh_kernel_lanes_cuda.h"
#else
#include "dvmh_kernel_lanes_host.h"
#endif
