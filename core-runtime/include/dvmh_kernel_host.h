// Runs a printed kernel on the host: for the emulated device, and for the access checker.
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

/// Runs a worker's stretch of the iterations. As on a GPU means backwards, so that every dependence between iterations
/// is broken, and in the same way each time; and with the loads that a GPU makes ahead.
template <class Kernel, bool AsOnGpu, class Context>
DVMH_INLINE void runWorker(const Launch* launch, Word worker, Context& context) {
    const Word* words = wordsOf(launch);
    const Word total = iterationCount(words, Kernel::depth);
    const Word share = (total + launch->workers - 1) / launch->workers;
    const Word begin = worker * share;
    const Word count = begin + share < total ? share : total - begin;

    typename Kernel::Partial partial;
    partial.start(words, worker);
    Word number = AsOnGpu ? begin + count - 1 : begin;
    Word positions[Kernel::depth + 1] = {};
    locate(words, Kernel::depth, number, positions);
    for (Word done = 0; done < count; ++done, number += AsOnGpu ? -1 : 1) {
        typename Kernel::Ahead ahead{};
        if constexpr (AsOnGpu)
            Kernel::lookAhead(context, words, positions, ahead);
        Kernel::template iterate<false, AsOnGpu>(context, words, partial, positions, number, nullptr, &ahead);
        for (int axis = Kernel::depth - 1; axis >= 0; --axis) {
            const Word last = axisCount(words, axis) - 1;
            if (positions[axis] != (AsOnGpu ? 0 : last)) {
                positions[axis] += AsOnGpu ? -1 : 1;
                break;
            }
            positions[axis] = AsOnGpu ? last : 0;
        }
    }
    partialsOf<Kernel>(launch)[worker] = partial;
}

template <class Kernel>
void emulate(const Launch* launch, Word worker, void* /*checker*/) {
    DeviceContext context{*launch};
    runWorker<Kernel, true>(launch, worker, context);
}

/// Merges in a tree, as a GPU does.
template <class Kernel>
void finish(const Launch* launch) {
    typename Kernel::Partial* partials = partialsOf<Kernel>(launch);
    for (Word gap = 1; gap < launch->workers; gap *= 2)
        for (Word worker = 0; worker + gap < launch->workers; worker += 2 * gap)
            partials[worker].merge(partials[worker + gap]);
    partials[0].finish(wordsOf(launch), launch->workers, 0, 1);
}

} // namespace dvmh

// The host's entry points stand in the unit's tables.
#define DVMH_KERNEL(Kernel)
#define DVMH_FINISHING_KERNEL(Kernel)
