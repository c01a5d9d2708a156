// The functions of dvmh_runtime_api.h. Without distributed arrays, each process is alone.
#include "core-runtime/include/dvmh_runtime_api.h"

#include <chrono>

namespace {

using Clock = std::chrono::steady_clock;

Clock::time_point programStart() {
    static const Clock::time_point start = Clock::now();
    return start;
}

__attribute__((constructor)) void startClock() {
    programStart();
}

} // namespace

extern "C" {

double dvmh_wtime(void) {
    const Clock::time_point start = programStart();
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Fortran's timer.
double dvtime_(void) { // NOLINT(readability-identifier-naming)
    return dvmh_wtime();
}

void dvmh_barrier(void) {}

int dvmh_get_total_num_procs(void) {
    return 1;
}

int dvmh_get_num_proc_axes(void) {
    return 0;
}

int dvmh_get_num_procs(int /*axis*/) {
    return 1;
}
}
