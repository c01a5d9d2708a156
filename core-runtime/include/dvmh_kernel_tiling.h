// How a device cuts up a loop with dependences. The runtime plans it; dvmh_kernel_wavefront.h carries it out.
//
// Each thread walks a *line* of iterations along one axis, and starts a *lag* after the lines that it depends on. A
// block's bundle of lines is a *column*. Time is cut into *chunks*: a column runs a chunk once its predecessors have.
#pragma once

#include "dvmh_launch.h"

namespace dvmh {

constexpr int mostTiledAxes = 15;
constexpr int mostStagedAxes = 4;
constexpr int mostStreams = 8;
constexpr int mostStreamOffsets = 28;
constexpr int mostColumnThreads = 256;
/// What every GPU gives a block unasked.
constexpr int mostSharedBytes = 48 << 10;
/// A row's changed cells are marked in the bits of one word.
constexpr int longestWindow = 64;

enum class AxisRole : int {
    Free,  ///< It carries no dependence.
    Phase, ///< It carries one, but three axes within it do too: its iterations run one after another.
    Outer, ///< With `Inner`, it spans the wavefront of columns.
    Inner,
    March, ///< Lines run along it.
};

struct TiledAxis {
    AxisRole role;
    int side;        ///< Lines that a column has along it; a power of two.
    int threadShift; ///< The lowest of the bits in a thread's number that choose among those.
    Word tiles;
};

/// What precedes the cells of a stream in shared memory, for each row.
struct alignas(16) StagedRow {
    Word address;          ///< Of its first cell, in the chunk that begins at the column's time zero.
    unsigned long changed; ///< A bit for each cell.
};

/// The part of a stream that a column holds in shared memory during a chunk: a row of cells for each line, and for
/// the lines round about that they reach into.
struct Window {
    Word begin; ///< Of the device's memory that cells may be loaded from.
    Word size;
    int rowsAt; ///< Bytes into shared memory.
    int cellsAt;
    int rows;
    int length; ///< Cells in a row.
    int pitch;  ///< The same, padded against bank conflicts.
    int early;  ///< Cells before that of the chunk's first step.
    int margin[mostStagedAxes];
    int extent[mostStagedAxes];
    int rowStride[mostStagedAxes];
    int offsets[mostStreamOffsets]; ///< In bytes, from an iteration's own cell.
};

/// Follows the other words of a kernel's arguments, if its loop has `across`.
struct Tiling {
    /// Columns take them in an order that puts each after its predecessors; some stand for no column. Zero if no
    /// iteration depends on another.
    Word tickets;
    /// Address of the number of tickets taken, then of each one's time so far; zero if no column waits for another.
    Word progress;
    Word groups; ///< Tiles of the free axes.
    Word rows;   ///< Tiles of the outer axis.
    Word width;  ///< Tiles of the inner axis.
    Word lead;   ///< A column depends on those of the row before that lie up to this much further along.
    Word fronts; ///< Sets of columns that could start together.
    Word ticketsPerFront;
    Word skew;  ///< Each line along the outer axis is shifted back by this along the inner, against diagonal reads.
    Word pace;  ///< The lag between neighbouring lines.
    Word slots; ///< Where arrays are reduced, the number of columns that have slices of their own.
    Word lineLength;
    Word duration; ///< Of a column, in steps.
    int chunk;     ///< In steps.
    int lines;
    int threads;
    int sharedBytes; ///< Zero if the streams are not staged.
    /// So many low bits of a thread's number choose among neighbours in memory: cells of one row if rows are
    /// contiguous, otherwise rows.
    int copierShift;
    bool rowsAreContiguous;
    bool inStep; ///< Lines of one column depend on each other.
    TiledAxis axes[mostTiledAxes];
    Window windows[mostStreams];
};

} // namespace dvmh
