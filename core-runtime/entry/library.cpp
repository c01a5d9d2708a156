// The functions of dvmh_runtime_api.h that need no files. Without distributed arrays, each process is alone.
#include "core-runtime/entry/runtime.h"

#include <chrono>
#include <numeric>

using dvm::Runtime;

namespace {

using Clock = std::chrono::steady_clock;

Clock::time_point programStart() {
    static const Clock::time_point start = Clock::now();
    return start;
}

__attribute__((constructor)) void startClock() {
    programStart();
}

std::vector<int> grid() {
    const dvm::Cluster* cluster = Runtime::get().cluster();
    return cluster != nullptr ? cluster->grid() : std::vector<int>();
}

} // namespace

extern "C" {

double dvmh_wtime(void) {
    Runtime::beforeReadingClock();
    const Clock::time_point start = programStart();
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Fortran's timer.
double dvtime_(void) { // NOLINT(readability-identifier-naming)
    return dvmh_wtime();
}

/// The timer's name under -fno-underscoring.
double dvtime(void) __attribute__((weak, alias("dvtime_")));

void dvmh_barrier(void) {
    Runtime::call([](const Runtime& runtime) {
        if (runtime.cluster() != nullptr)
            runtime.cluster()->barrier();
    });
}

int dvmh_get_total_num_procs(void) {
    const std::vector<int> sizes = grid();
    return std::accumulate(sizes.begin(), sizes.end(), 1, std::multiplies());
}

int dvmh_get_num_proc_axes(void) {
    std::vector<int> sizes = grid();
    while (!sizes.empty() && sizes.back() == 1)
        sizes.pop_back();
    return static_cast<int>(sizes.size());
}

int dvmh_get_num_procs(int axis) {
    const std::vector<int> sizes = grid();
    return axis >= 1 && axis <= std::ssize(sizes) ? sizes[axis - 1] : 1;
}
}
