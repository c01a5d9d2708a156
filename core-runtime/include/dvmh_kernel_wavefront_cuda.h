// Runs a column of a wavefront on a GPU thread block. Only NVRTC compiles this file.
#pragma once

#include "dvmh_kernel_wavefront.h"

namespace dvmh {

template <class Kernel>
struct TiledArguments {
    Launch launch;
    Word words[Kernel::wordCount];
    Tiling tiling;
};

template <class Kernel>
class GpuThreadBlock {
public:
    DVMH_INLINE GpuThreadBlock() {
        extern __shared__ __align__(16) char memory[];
        lane_.thread = static_cast<int>(threadIdx.x);
        // The shuffle hides the address's origin; otherwise the compiler would recompute it for every access.
        shared_ = __shfl_sync(~0U, static_cast<u32>(__cvta_generic_to_shared(memory)), 0);
    }

    template <class Work>
    DVMH_INLINE void all(const Work& work) {
        work(lane_);
    }

    template <class Work>
    DVMH_INLINE void each(int count, const Work& work) {
        if (lane_.thread < count)
            work(lane_);
    }

    template <class Work>
    DVMH_INLINE void from(int first, const Work& work) {
        if (first == 0 || lane_.thread >= first)
            work(lane_);
    }

    template <class Work>
    static DVMH_INLINE void last(const Work& work) {
        if (threadIdx.x == blockDim.x - 1)
            work();
    }

    DVMH_INLINE bool runsAnyOf(int first, int end) const { return lane_.thread >= first && lane_.thread < end; }

    static DVMH_INLINE void sync() { __syncthreads(); }

    static DVMH_INLINE void syncFirst(int count) {
        if (count == 32)
            __syncwarp();
        else
            asm volatile("bar.sync 1, %0;" ::"r"(count) : "memory");
    }

    static DVMH_INLINE void syncFrom(int first, int end) {
        if (first == 0)
            sync();
        else
            asm volatile("bar.sync 2, %0;" ::"r"(end - first) : "memory");
    }

    DVMH_INLINE Address shared() const { return static_cast<Address>(__cvta_shared_to_generic(shared_)); }

    /// An `eager` thread polls with acquiring loads, each of which empties the cache that it shares with other thread
    /// blocks. Otherwise it polls with plain loads, and pays for one more, acquiring, load at the end.
    static DVMH_INLINE Word await(const volatile Word* progress, Word time, bool eager) {
        Word seen = 0;
        while (!eager && *progress < time) {
        }
        do {
#if __CUDA_ARCH__ >= 700
            asm volatile("ld.acquire.gpu.global.b64 %0, [%1];" : "=l"(seen) : "l"(progress) : "memory");
#else
            seen = *progress;
            __threadfence();
#endif
        } while (seen < time);
        return seen;
    }

    static DVMH_INLINE void publish(volatile Word* progress, Word time) {
#if __CUDA_ARCH__ >= 700
        asm volatile("st.release.gpu.global.b64 [%0], %1;" ::"l"(progress), "l"(time) : "memory");
#else
        __threadfence();
        *progress = time;
#endif
    }

    /// Predicated instead of branching, so that the stores of a batch issue back to back.
    template <class T>
    static DVMH_INLINE void store(Address element, T value, bool wanted) {
        if constexpr (sizeof(T) == 8 && alignof(T) == 8)
            asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p st.global.b64 [%0], %1;}" ::"l"(element),
                         "l"(fromBits<u64>(value)), "r"(u32{wanted}));
        else if constexpr (sizeof(T) == 4 && alignof(T) == 4)
            asm volatile("{.reg .pred p; setp.ne.u32 p, %2, 0; @p st.global.b32 [%0], %1;}" ::"l"(element),
                         "r"(fromBits<u32>(value)), "r"(u32{wanted}));
        else if (wanted)
            own<T>(element) = value;
    }

    DVMH_INLINE void mergeLanes(typename Kernel::Partial& result) {
        mergeBlock(lane_.partial, threadIdx.x, blockDim.x);
        if (threadIdx.x == 0)
            result = lane_.partial;
    }

private:
    u32 shared_;
    Lane<Kernel> lane_;
};

/// Thread blocks may start in any order, so each takes the next ticket. Whatever it waits for is then running or done.
template <class Kernel, bool Staged>
DVMH_INLINE void runWavefront(const TiledArguments<Kernel>& arguments) {
    const Tiling& tiling = arguments.tiling;
    __shared__ Word ticket;
    if (threadIdx.x == 0)
        ticket = tiling.progress != 0
                     ? atomicAdd(reinterpret_cast<unsigned long long*>(deviceAddress(tiling.progress)), 1ULL)
                     : blockIdx.x;
    __syncthreads();
    DeviceContext context{arguments.launch};
    GpuThreadBlock<Kernel> threadBlock;
    ColumnRun<Kernel, Staged, GpuThreadBlock<Kernel>>(threadBlock, context, arguments.words, tiling, ticket).run();
}

} // namespace dvmh

#define DVMH_WAVEFRONT_KERNEL(Kernel, suffix, staged)                                                                  \
    DVMH_ENTRY(__launch_bounds__(dvmh::mostColumnThreads))                                                             \
    Kernel##suffix(const dvmh::TiledArguments<Kernel> arguments) {                                                     \
        dvmh::runWavefront<Kernel, staged>(arguments);                                                                 \
    }
