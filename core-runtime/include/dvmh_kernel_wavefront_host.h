// Runs a column of a wavefront on one host thread, for the emulated device.
#pragma once

#include "dvmh_kernel_wavefront.h"

/// Waits until another thread has advanced the progress to `time`, and returns it.
extern "C" dvmh::Word dvmh_await(const dvmh::Word* progress, dvmh::Word time);

namespace dvmh {

template <class Kernel>
class HostThreadBlock {
public:
    explicit HostThreadBlock(int threads) : threads_(threads) {
        for (int thread = 0; thread < threads; ++thread)
            lanes_[thread].thread = thread;
    }

    /// Runs the threads backwards, as the emulated device does wherever the order is free.
    template <class Work>
    DVMH_INLINE void each(int count, const Work& work) {
        for (int thread = count - 1; thread >= 0; --thread)
            work(lanes_[thread]);
    }

    template <class Work>
    DVMH_INLINE void from(int first, const Work& work) {
        for (int thread = threads_ - 1; thread >= first; --thread)
            work(lanes_[thread]);
    }

    template <class Work>
    DVMH_INLINE void all(const Work& work) {
        each(threads_, work);
    }

    template <class Work>
    static void last(const Work& work) {
        work();
    }

    static bool runsAnyOf(int /*first*/, int /*end*/) { return true; }
    static void sync() {}
    static void syncFirst(int /*count*/) {}
    static void syncFrom(int /*first*/, int /*end*/) {}
    Address shared() { return shared_; }

    static Word await(const Word* progress, Word time, bool /*eager*/) { return dvmh_await(progress, time); }
    // NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
    static void publish(Word* progress, Word time) { __atomic_store_n(progress, time, __ATOMIC_RELEASE); }

    template <class T>
    static DVMH_INLINE void store(Address element, T value, bool wanted) {
        if (wanted)
            own<T>(element) = value;
    }

    void mergeLanes(typename Kernel::Partial& result) const {
        result = lanes_[0].partial;
        for (int thread = 1; thread < threads_; ++thread)
            result.merge(lanes_[thread].partial);
    }

private:
    int threads_;
    Lane<Kernel> lanes_[mostColumnThreads];
    alignas(StagedRow) char shared_[mostSharedBytes];
};

/// Called once for each ticket.
template <class Kernel>
void emulateWavefront(const Launch* launch, Word worker, void* checker) {
    const Word* words = wordsOf(launch);
    const Tiling& tiling = *reinterpret_cast<const Tiling*>(words + Kernel::wordCount);
    if (tiling.tickets == 0) {
        emulate<Kernel>(launch, worker, checker);
        return;
    }
    auto* taken = reinterpret_cast<Word*>(deviceAddress(tiling.progress));
    const Word ticket = taken != nullptr ? __atomic_fetch_add(taken, 1, __ATOMIC_RELAXED) : tiling.tickets - 1 - worker;
    DeviceContext context{*launch};
    HostThreadBlock<Kernel> threadBlock(tiling.threads);
    if (tiling.sharedBytes == 0)
        ColumnRun<Kernel, false, HostThreadBlock<Kernel>>(threadBlock, context, words, tiling, ticket).run();
    else if constexpr (Kernel::hasStreams)
        ColumnRun<Kernel, true, HostThreadBlock<Kernel>>(threadBlock, context, words, tiling, ticket).run();
}

} // namespace dvmh

#define DVMH_WAVEFRONT_KERNEL(Kernel, suffix, staged)
