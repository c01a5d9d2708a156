// The arguments of a kernel, shared by the runtime that fills them in and the kernels that read them.
#pragma once

namespace dvmh {

using Word = long;

/// Objects carry this, and a runtime refuses those of another.
constexpr int interfaceVersion = 6;

/// A block of host memory that stored pointers lead to, and the distance to its copy.
struct Relocation {
    Word begin;
    Word end;
    Word shift;
};

/// The head of the arguments. Words follow it:
///   for each axis: the first value, step and count;
///   for each use: a value in as many words as it needs, or an address and the shape;
///   for each reduction, and then each last value: the address of its record, its element count, and the address of the
///   workers' slices; with `across`, a Tiling.
/// A shape is the extents in the order of the source, and in Fortran then the lower bounds and the pitches. That of a
/// distributed array has all three in either language, and then the first and the last indices that the process owns.
/// A record holds the values, then from the next multiple of 16 the location, or for a real sum the sums of the terms'
/// magnitudes, as doubles. From the next multiple of 16 after a location comes the number of the iteration that won.
/// dvmh_kernel_last_values.h gives the tail of a last value's record.
struct Launch {
    Word globals;     ///< Address of the table of globals: for each its address, and where its shape begins there.
    Word relocations; ///< Address of the relocations, in ascending order.
    Word relocationCount;
    Word partials; ///< Address of one partial result for each worker.
    Word workers;
    Word fused;         ///< Whether multiply-adds round once.
    Word firstBlock[2]; ///< Of y and z, for a GPU grid that takes several launches.
    Word firstWorker;
    Word lead; ///< GPU threads that idle at the start of a row, so that each warp writes whole lines of memory.
};

constexpr int wordsPerAxis = 3;
constexpr int wordsPerReduction = 3;
constexpr int wordsPerDistributedDimension = 5;

constexpr Word recordTailOffset(Word valueBytes) {
    return (valueBytes + 15) / 16 * 16;
}

} // namespace dvmh
