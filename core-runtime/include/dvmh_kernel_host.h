// Runs a generated kernel on the host, for the emulated device and for the access checker.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh {

DVMH_INLINE const Word* wordsOf(const Launch* launch) {
    return reinterpret_cast<const Word*>(launch + 1);
}

template <class Kernel>
DVMH_INLINE typename Kernel::Partial* partialsOf(const Launch* launch) {
    return reinterpret_cast<typename Kernel::Partial*>(deviceAddress(launch->partials));
}

/// The serial numbers of some iterations: from `begin` up to but not including `end`.
struct IterationRange {
    Word begin;
    Word end;
};

DVMH_INLINE IterationRange shareOf(const Launch* launch, int depth, Word worker) {
    const Word total = iterationCount(wordsOf(launch), depth);
    const Word share = (total + launch->workers - 1) / launch->workers;
    const Word end = launch->end != 0 ? launch->end : total;
    return {worker * share, (worker + 1) * share < end ? (worker + 1) * share : end};
}

/// Runs one iteration, with the same early loads as a GPU.
template <class Kernel>
DVMH_INLINE void emulateIteration(DeviceContext& context, const Word* words, typename Kernel::Partial& partial,
                                  const Word* positions, Word number) {
    typename Kernel::Ahead ahead{};
    Kernel::lookAhead(context, words, positions, ahead);
    Kernel::template iterate<false, true>(context, words, partial, positions, number, nullptr, &ahead);
}

/// The iterations run backwards, so that every dependence between them is broken, and in the same way each time.
template <class Kernel>
DVMH_INLINE void runBackwards(const Launch* launch, IterationRange range, typename Kernel::Partial& partial) {
    DeviceContext context{*launch};
    const Word* words = wordsOf(launch);
    Word positions[Kernel::depth + 1] = {};
    locate(words, Kernel::depth, range.end - 1, positions);
    for (Word number = range.end - 1; number >= range.begin; --number) {
        emulateIteration<Kernel>(context, words, partial, positions, number);
        for (int axis = Kernel::depth - 1; axis >= 0 && positions[axis]-- == 0; --axis)
            positions[axis] = axisCount(words, axis) - 1;
    }
}

/// Runs a worker's iterations, one at a time.
template <class Kernel>
void emulate(const Launch* launch, Word worker, void* /*checker*/) {
    typename Kernel::Partial partial;
    partial.start(wordsOf(launch), worker);
    runBackwards<Kernel>(launch, shareOf(launch, Kernel::depth, worker), partial);
    partialsOf<Kernel>(launch)[worker] = partial;
}

/// Merges the partial results in a tree, as a GPU does.
template <class Kernel>
void finish(const Launch* launch) {
    typename Kernel::Partial* partials = partialsOf<Kernel>(launch);
    for (Word gap = 1; gap < launch->workers; gap *= 2)
        for (Word worker = 0; worker + gap < launch->workers; worker += 2 * gap)
            partials[worker].merge(partials[worker + gap]);
    partials[0].finish(wordsOf(launch), launch->workers, 0, 1);
}

} // namespace dvmh

#include "dvmh_kernel_vectors_host.h"

// On the host, the entry points are listed in the unit's tables instead.
#define DVMH_KERNEL(Kernel)
#define DVMH_FINISHING_KERNEL(Kernel)
