#pragma once

#include "core-runtime/index/index_set.h"

namespace dvm {

/// Calls `work` with each number below `count`, on all the threads or on one.
template <class Work>
void forEachInParallel(Index count, int threads, const Work& work) {
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1 && count > 1)
    for (Index number = 0; number < count; ++number)
        work(number);
}

} // namespace dvm
