// How a device tiles a loop with dependences. The runtime makes the plan, and dvmh_kernel_wavefront.h runs it.
//
// Each thread runs a *line* of iterations along one axis, one per step, and starts a *lag* after the lines that it
// depends on. A thread block's bundle of lines is a *column*. The steps are grouped into *chunks*, and a column runs a
// chunk once its predecessors have. A *stream* is a group of accesses to one array at constant offsets from each other,
// which can be staged in shared memory. The threads that stage it, and wait for other columns, are the *copiers*.
#pragma once

#include "dvmh_launch.h"

namespace dvmh {

constexpr int mostTiledAxes = 15;
constexpr int mostStagedAxes = 4;
constexpr int mostStreams = 8;
constexpr int mostStreamOffsets = 28;
constexpr int mostColumnThreads = 256;
/// The shared memory that every GPU gives a thread block by default.
constexpr int mostSharedBytes = 48 << 10;
/// A row's changed cells are marked in the bits of one word.
constexpr int longestWindow = 64;

enum class AxisRole : int {
    Free,  ///< The axis carries no dependence.
    Phase, ///< The axis carries a dependence, but so do three axes inside it, so its iterations run in sequence.
    Outer, ///< This axis and `Inner` span the wavefront of columns.
    Inner,
    March, ///< Lines run along this axis.
};

struct TiledAxis {
    AxisRole role;
    int side;        ///< A column's number of lines along the axis; a power of two.
    int threadShift; ///< The lowest of the bits of a thread's number that select among those lines.
    int padding;
    Word tiles;
};

/// The header of one row of a stream in shared memory. The headers precede the cells.
struct alignas(16) StagedRow {
    Word address; ///< The first cell's address in the array, for the chunk that begins at the column's time zero.
    unsigned long changed; ///< One bit for each cell.
};

/// The part of a stream that a column holds in shared memory during a chunk: one row of cells for each of its lines,
/// and for each neighbouring line that they access.
struct Window {
    Word begin; ///< The start of the device memory from which cells may be loaded.
    Word size;
    int rowsAt; ///< An offset into shared memory, in bytes.
    int cellsAt;
    int rows;
    int length; ///< Cells in a row.
    int pitch;  ///< `length`, padded to avoid bank conflicts.
    int early;  ///< The number of cells before that of the chunk's first step.
    int margin[mostStagedAxes];
    int extent[mostStagedAxes];
    int rowStride[mostStagedAxes];
    int offsets[mostStreamOffsets]; ///< In bytes, from an iteration's own cell.
};

/// The plan for a loop with dependences. It follows the other words of the kernel's arguments.
struct Tiling {
    /// The number of tickets. Thread blocks take them in an order that puts each column after its predecessors; some
    /// tickets stand for no column. Zero if no iteration depends on another.
    Word tickets;
    /// The address of the count of tickets taken, followed by each ticket's time so far. Zero if no column waits.
    Word progress;
    Word groups; ///< Tiles of the free axes.
    Word rows;   ///< Tiles of the outer axis.
    Word width;  ///< Tiles of the inner axis.
    Word lead;   ///< A column depends on the previous row's columns up to this many places further along.
    Word fronts; ///< The number of sets of columns that could start together.
    Word ticketsPerFront;
    /// Each line along the outer axis is shifted back this far along the inner, to allow for diagonal reads.
    Word skew;
    Word pace;  ///< The lag between neighbouring lines.
    Word slots; ///< If arrays are reduced, the number of columns that have their own slices.
    Word lineLength;
    Word duration; ///< The length of a column, in steps.
    int chunk;     ///< The length of a chunk, in steps.
    int lines;
    int threads;
    int sharedBytes; ///< Zero if the streams are not staged.
    /// Zero, or the first thread after the warps that have lines. In that case shared memory has two halves: while the
    /// lines work in one, the copiers save the previous chunk from the other, and then load the next.
    int firstCopier;
    /// This many low bits of a copier's number select among neighbours in memory: cells of one row if rows are
    /// contiguous, otherwise rows.
    int copierShift;
    bool rowsAreContiguous;
    bool inStep; ///< Lines of one column depend on each other, so threads synchronize after every step.
    char padding[6];
    TiledAxis axes[mostTiledAxes];
    Window windows[mostStreams];
};

} // namespace dvmh
