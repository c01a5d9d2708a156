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

/// Runs a worker's range of iterations, with the same early loads as a GPU. It runs them backwards, so that every
/// dependence between iterations is broken, and in the same way each time.
template <class Kernel>
void emulate(const Launch* launch, Word worker, void* /*checker*/) {
    DeviceContext context{*launch};
    const Word* words = wordsOf(launch);
    const Word total = iterationCount(words, Kernel::depth);
    const Word share = (total + launch->workers - 1) / launch->workers;
    const Word begin = worker * share;
    const Word end = launch->end != 0 ? launch->end : total;
    const Word last = (begin + share < end ? begin + share : end) - 1;

    typename Kernel::Partial partial;
    partial.start(words, worker);
    Word positions[Kernel::depth + 1] = {};
    locate(words, Kernel::depth, last, positions);
    for (Word number = last; number >= begin; --number) {
        typename Kernel::Ahead ahead{};
        Kernel::lookAhead(context, words, positions, ahead);
        Kernel::template iterate<false, true>(context, words, partial, positions, number, nullptr, &ahead);
        for (int axis = Kernel::depth - 1; axis >= 0 && positions[axis]-- == 0; --axis)
            positions[axis] = axisCount(words, axis) - 1;
    }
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

// On the host, the entry points are listed in the unit's tables instead.
#define DVMH_KERNEL(Kernel)
#define DVMH_FINISHING_KERNEL(Kernel)
