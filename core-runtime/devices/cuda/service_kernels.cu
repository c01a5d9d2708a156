// The runtime's own kernels. Only NVRTC compiles this.
#include "closeness.h"

/// The bytes of a StridedBytes, numbered as if its runs were packed.
struct Strided {
    long begin, run, rows, rowPitch, planes, planePitch;
};

template <class Unit>
void moveUnit(const Strided& bytes, long first, long count, char* packed, bool pack) {
    const long at = ((static_cast<long>(blockIdx.x) * blockDim.x) + threadIdx.x) * sizeof(Unit);
    if (at >= count)
        return;
    const long run = (first + at) / bytes.run;
    auto* place = reinterpret_cast<Unit*>(bytes.begin + (run / bytes.rows * bytes.planePitch) +
                                          (run % bytes.rows * bytes.rowPitch) + ((first + at) % bytes.run));
    auto* slot = reinterpret_cast<Unit*>(packed + at);
    *(pack ? slot : place) = *(pack ? place : slot);
}

/// Packs or unpacks `count` bytes from the `first` on, `unit` bytes a thread.
extern "C" __global__ void moveStrided(Strided bytes, long first, long count, char* packed, int unit, int pack) {
    if (unit == 8)
        moveUnit<long>(bytes, first, count, packed, pack);
    else if (unit == 4)
        moveUnit<int>(bytes, first, count, packed, pack);
    else
        moveUnit<char>(bytes, first, count, packed, pack);
}

template <class Bits, class Close>
void adoptBlock(const char* host, char* copy, long bytes, char* differs, Close close) {
    const auto* theirs = reinterpret_cast<const Bits*>(host);
    auto* ours = reinterpret_cast<Bits*>(copy);
    const long count = bytes / sizeof(Bits);
    bool unequal = false;
    bool far = false;
    for (long i = threadIdx.x; i < count; i += blockDim.x)
        if (theirs[i] != ours[i]) {
            unequal = true;
            far = far || !close(theirs[i], ours[i]);
        }
    far = __syncthreads_or(far);
    if (threadIdx.x == 0)
        *differs = far;
    for (long i = threadIdx.x; unequal && !far && i < count; i += blockDim.x)
        ours[i] = theirs[i];
}

/// Device::adoptClose, a thread block for each block of bytes.
extern "C" __global__ void adoptClose(const char* host, char* copy, long bytes, long blockBytes, int realBytes,
                                      double absolute, double relative, char* differs) {
    const long first = blockIdx.x * blockBytes;
    const long count = min(blockBytes, bytes - first);
    host += first;
    copy += first;
    differs += blockIdx.x;
    const long misfit = reinterpret_cast<long>(copy) | count;
    if (realBytes == 8 && misfit % 8 == 0)
        adoptBlock<long long>(host, copy, count, differs, [=](long long a, long long b) {
            return dvm::surelyClose(__longlong_as_double(a), __longlong_as_double(b), absolute, relative);
        });
    else if (misfit % 4 == 0)
        adoptBlock<int>(host, copy, count, differs, [=](int a, int b) {
            return realBytes == 4 && dvm::surelyClose(__int_as_float(a), __int_as_float(b), absolute, relative);
        });
    else
        adoptBlock<char>(host, copy, count, differs, [](char, char) { return false; });
}
