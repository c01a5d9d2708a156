// The arguments of a kernel, shared by the runtime that fills them in and the kernels that read them.
#pragma once

namespace dvmh {

using Word = long;

/// Objects carry this, and a runtime refuses those of another.
constexpr int interfaceVersion = 6;

/// The head of a kernel's arguments. The words of an ArgumentLayout follow it.
struct Launch {
    Word globals;     ///< Address of the table of globals: a GlobalEntry for each, and then their shapes.
    Word relocations; ///< Address of a RelocationTable, if the kernel follows stored pointers.
    Word pointerHash; ///< That table's PointerHash.
    Word partials;    ///< Address of one partial result for each worker.
    Word workers;
    Word fused;         ///< Whether multiply-adds round once.
    Word firstBlock[2]; ///< Of y and z, for a GPU grid that takes several launches.
    Word firstWorker;
    Word lead;   ///< GPU threads that idle at the start of a row, so that each warp writes whole lines of memory.
    Word outbox; ///< Address of the Outbox, if the kernel prints, stops or uses the pool.
    Word quiet;  ///< Whether the CPU runs the step too, so that the kernel's output is dropped.
    Word trial;  ///< Whether a GPU runs only the first and the last iteration, to see how much of the pool they use.
    Word end;    ///< If not zero, the emulated device runs only the iterations before this one.
    Word jammed; ///< Whether the kernel's jammed form suits the launch (dvmh_kernel_jam.h).
    /// If the step's lanes are optional: how many share each inner loop. With fewer than two, those loops run in order.
    Word lanes;
};

struct GlobalEntry {
    Word address;
    Word shape; ///< The number of the word of the table at which the global's shape begins.
};

/// The iterations of one loop of a nest.
struct AxisArguments {
    Word first;
    Word step;
    Word count;
};

/// Where a kernel leaves the result of a reduction, or a last value.
struct ReductionArguments {
    /// The address of the values. At `recordTailOffset` they are followed by their location and then, aligned in the
    /// same way, the number of the iteration that won; or for a real sum by the sums of the terms' magnitudes, as
    /// doubles. dvmh_kernel_last_values.h gives the tail of a last value.
    Word record;
    Word count;  ///< How many values there are.
    Word slices; ///< The address of the workers' own copies of an array. In a kernel with bins, a BinLayout.
};

/// Where a GPU's thread block accumulates an array (dvmh_kernel_bins.h).
struct BinLayout {
    int offset; ///< Into shared memory, in bytes.
    int copies; ///< Of each element; a power of two. Zero if the updates go straight to the record.
};

constexpr int wordsPerAxis = sizeof(AxisArguments) / sizeof(Word);
constexpr int wordsPerReduction = sizeof(ReductionArguments) / sizeof(Word);

/// An array's address is followed by the first few of these parts. Each has a word for every dimension, in source
/// order.
enum class ShapePart : char { Extents, LowerBounds, Pitches, FirstOwned, LastOwned };

/// The last part that is passed for an array.
constexpr ShapePart lastShapePart(bool fortran, bool distributed) {
    if (distributed)
        return ShapePart::LastOwned;
    return fortran ? ShapePart::Pitches : ShapePart::Extents;
}

/// Where a kernel's arguments stand, in words after the Launch. The translator computes it, and both the kernel and the
/// runtime follow it. The AxisArguments come first, and each variable is at the `firstWord` of its Use.
struct ArgumentLayout {
    int reductions; ///< The ReductionArguments begin here: those of the reductions, then those of the last values.
    int wordCount;  ///< A loop that carries dependences has its Tiling here.
};

constexpr Word recordTailOffset(Word valueBytes) {
    return (valueBytes + 15) / 16 * 16;
}

} // namespace dvmh
