// Runs one column of a loop with dependences (dvmh_kernel_tiling.h), in the same way on a GPU and on the host.
//
// A `ThreadBlock` stands for the threads that work together. It offers:
//   all(work)             has every thread do `work(lane)`, in no particular order
//   each(count, work)     the same for the first `count` threads
//   from(first, work)     the same for the threads from `first` on
//   last(work)            has the last thread do `work()`
//   sync()                waits until all threads have finished their work
//   syncFirst, syncFrom   the same among the first warps, or among the others
//   runsAnyOf(first, end) whether the caller is, or stands for, one of those threads
//   await, publish        read and write a column's progress, ordering the accesses around them
//   store                 copies a cell back from shared memory
//   mergeLanes(result)    merges the lanes' reductions
#pragma once

#include "dvmh_kernel.h"
#include "dvmh_kernel_tiling.h"

// Unrolling pays only where the plan's sizes are constants.
#ifndef DVMH_UNROLLED_STEPS
#define DVMH_UNROLLED_STEPS 1
#endif

namespace dvmh {

constexpr int unrolledSteps = DVMH_UNROLLED_STEPS;
/// The progress of a column that has finished, along with all its predecessors.
constexpr Word endOfTime = ~u64{0} >> 1;
constexpr Word noTicket = -1;

template <int Number, class Element, bool Written>
struct StreamTag {
    using Type = Element;
    static constexpr int number = Number;
    static constexpr bool written = Written;
};

/// The address of a stream's first access if all indices were zero, and the stride of each index in bytes.
struct StreamAddress {
    Word origin;
    Word strides[mostStagedAxes];
};

/// A line's own row in each window.
struct OwnRows {
    Address first[mostStreams]; ///< The cell of the chunk's first step.
    u64 changed[mostStreams];   ///< One bit for each step.
};

/// An iteration's view of the windows.
struct Cells {
    const Window* windows;
    OwnRows* rows;
    int step;

    template <class T>
    [[nodiscard]] DVMH_INLINE const T& read(int stream, int offset) const {
        return own<T>(rows->first[stream] + ((step * int{sizeof(T)}) + windows[stream].offsets[offset]));
    }

    template <class T>
    [[nodiscard]] DVMH_INLINE T& write(int stream, int /*offset*/) const {
        rows->changed[stream] |= u64{1} << step;
        return own<T>(rows->first[stream] + (step * int{sizeof(T)}));
    }
};

template <int Depth>
struct Line {
    Word positions[Depth]; ///< Zero on the axis along which the line runs.
    Word lag;
};

DVMH_INLINE int placeOfThread(const TiledAxis& axis, int thread) {
    return (thread >> axis.threadShift) & (axis.side - 1);
}

/// Zero if shared memory is not divided.
DVMH_INLINE int secondHalf(const Tiling& tiling) {
    return tiling.firstCopier > 0 ? tiling.sharedBytes / 2 : 0;
}

/// The column that a ticket stands for.
template <int Depth>
class Column {
public:
    bool exists;
    Word delay;                                ///< The time at which the column's first line starts.
    Word neighbours[2] = {noTicket, noTicket}; ///< The column runs a chunk only after these have.
    Word earlierPhase = noTicket;              ///< The column starts only after this one has finished.

    DVMH_INLINE Column(const Tiling& tiling, Word ticket) : tiling_(tiling), group_(ticket % tiling.groups) {
        const Word slot = ticket / tiling.groups;
        const Word front = slot / tiling.ticketsPerFront % tiling.fronts;
        const Word phase = slot / tiling.ticketsPerFront / tiling.fronts;
        const Word row = firstRowOf(front) + (slot % tiling.ticketsPerFront);
        const Word place = front - (row * (tiling.lead + 1));
        exists = row < tiling.rows && place >= 0;
        if (row > 0)
            neighbours[0] =
                ticketOf(phase, row - 1, place + tiling.lead < tiling.width ? place + tiling.lead : tiling.width - 1);
        if (place > 0)
            neighbours[1] = ticketOf(phase, row, place - 1);
        if (front == 0 && phase > 0)
            earlierPhase = ticketOf(phase - 1, tiling.rows - 1, tiling.width - 1);
        locateTile(phase, row, place);
    }

    /// `local` counts lines from the column's first, and may name a line outside the column.
    [[nodiscard]] DVMH_INLINE Line<Depth> lineAt(const int* local) const {
        Line<Depth> line{};
        Word shift = 0;
        DVMH_UNROLL(16)
        for (int axis = 0; axis < Depth; ++axis) {
            const AxisRole role = tiling_.axes[axis].role;
            line.positions[axis] = corner_[axis] + local[axis] - (role == AxisRole::Inner ? shift : 0);
            if (role == AxisRole::Outer)
                shift = tiling_.skew * local[axis];
            if (role == AxisRole::Outer || role == AxisRole::Inner)
                line.lag += tiling_.pace * local[axis];
        }
        return line;
    }

private:
    [[nodiscard]] DVMH_INLINE Word firstRowOf(Word front) const {
        return front < tiling_.width ? 0 : ((front - tiling_.width) / (tiling_.lead + 1)) + 1;
    }

    [[nodiscard]] DVMH_INLINE Word ticketOf(Word phase, Word row, Word place) const {
        const Word front = place + (row * (tiling_.lead + 1));
        const Word slot = (((phase * tiling_.fronts) + front) * tiling_.ticketsPerFront) + row - firstRowOf(front);
        return (slot * tiling_.groups) + group_;
    }

    /// Free axes run backwards, so that an undeclared dependence is broken every time.
    DVMH_INLINE void locateTile(Word phase, Word row, Word place) {
        Word group = tiling_.groups - 1 - group_;
        delay = 0;
        DVMH_UNROLL(16)
        for (int axis = Depth - 1; axis >= 0; --axis) {
            const TiledAxis& tiled = tiling_.axes[axis];
            Word tile = 0;
            if (tiled.role == AxisRole::Free) {
                tile = group % tiled.tiles;
                group /= tiled.tiles;
            } else if (tiled.role == AxisRole::Phase) {
                tile = phase % tiled.tiles;
                phase /= tiled.tiles;
            } else if (tiled.role != AxisRole::March) {
                tile = tiled.role == AxisRole::Outer ? row : place;
                delay += tiling_.pace * tile * tiled.side * (tiled.role == AxisRole::Outer ? tiling_.skew + 1 : 1);
            }
            corner_[axis] = tile * tiled.side;
        }
    }

    const Tiling& tiling_;
    Word group_;
    Word corner_[Depth];
};

/// The state of one thread.
template <class Kernel>
struct Lane {
    int thread;
    bool hasLine;
    Line<Kernel::depth> line;
    int firstStep; ///< The range of steps in the current chunk at which the thread has an iteration.
    int endStep;
    Word seen; ///< The progress of the neighbour that this thread watches.
    typename Kernel::Partial partial;
    OwnRows rows;
};

/// Copies a column's windows between the arrays and shared memory.
template <class Kernel, class ThreadBlock>
class WindowStaging {
public:
    DVMH_INLINE WindowStaging(ThreadBlock& threadBlock, const Tiling& tiling)
        : threadBlock_(threadBlock), tiling_(tiling) {}

    DVMH_INLINE void prepare(DeviceContext& context, const Word* words, const Column<Kernel::depth>& column) {
        StreamAddress addresses[mostStreams];
        Kernel::locateStreams(context, words, addresses);
        Kernel::forEachStream([&](auto stream) { prepare(stream, addresses[stream.number], words, column); });
    }

    /// The copiers load a chunk, and save it, in the part of shared memory that begins at `half`.
    DVMH_INLINE void load(Word start, int half) {
        Kernel::forEachStream([&](auto stream) {
            using T = typename decltype(stream)::Type;
            const Window& window = tiling_.windows[stream.number];
            forEachBatch(stream, start, half, [&](const Copy* copies) {
                // Margins may reach outside the array; no iteration reads those cells.
                const auto last = static_cast<u64>(window.size - Word{sizeof(T)});
                DVMH_UNROLL(8)
                for (int n = 0; n < batch; ++n)
                    fetchToShared<T>(copies[n].cell, deviceAddress(copies[n].address),
                                     static_cast<u64>(copies[n].address - window.begin) <= last);
            });
        });
        awaitFetches();
    }

    /// Has the lines tell the copiers which cells they have changed, and turn to the half with the next chunk.
    DVMH_INLINE void handOver(int half, int nextHalf) {
        threadBlock_.each(tiling_.lines, [&](Lane<Kernel>& lane) {
            Kernel::forEachStream([&](auto stream) {
                lane.rows.first[stream.number] += nextHalf - half;
                if constexpr (decltype(stream)::written) {
                    const Window& window = tiling_.windows[stream.number];
                    rowsOf(window, half)[rowOf(window, lane.thread)].changed = lane.rows.changed[stream.number]
                                                                               << window.early;
                    lane.rows.changed[stream.number] = 0;
                }
            });
        });
    }

    /// The next chunk was loaded before this one had run, so it lacks the new values of the cells that both hold.
    DVMH_INLINE void carryOver(int half, int nextHalf) {
        threadBlock_.all([&](const Lane<Kernel>& lane) {
            Kernel::forEachStream([&](auto stream) {
                using T = typename decltype(stream)::Type;
                const Window& window = tiling_.windows[stream.number];
                const auto* from = reinterpret_cast<const T*>(threadBlock_.shared() + (half + window.cellsAt));
                auto* to = reinterpret_cast<T*>(threadBlock_.shared() + (nextHalf + window.cellsAt));
                if constexpr (decltype(stream)::written)
                    for (int row = lane.thread; row < window.rows; row += tiling_.threads)
                        for (int cell = row * window.pitch; cell < (row * window.pitch) + window.early; ++cell)
                            to[cell] = from[cell + tiling_.chunk];
            });
        });
    }

    /// Writes back only the cells that the column has changed, since other columns are working on the rest.
    DVMH_INLINE void save(Word start, int half) {
        Kernel::forEachStream([&](auto stream) {
            using T = typename decltype(stream)::Type;
            if constexpr (decltype(stream)::written)
                forEachBatch(stream, start, half, [&](const Copy* copies) {
                    T values[batch];
                    DVMH_UNROLL(8)
                    for (int n = 0; n < batch; ++n)
                        values[n] = own<T>(copies[n].cell);
                    DVMH_UNROLL(8)
                    for (int n = 0; n < batch; ++n)
                        ThreadBlock::store(deviceAddress(copies[n].address), values[n], copies[n].changed);
                });
        });
    }

private:
    struct Copy {
        Address cell;
        Word address;
        bool changed;
    };

    static constexpr int depth = Kernel::depth;
    /// A thread looks up this many cells before it copies them, so that it waits for shared memory only once.
    static constexpr int batch = 4;

    [[nodiscard]] DVMH_INLINE StagedRow* rowsOf(const Window& window, int half) const {
        return reinterpret_cast<StagedRow*>(threadBlock_.shared() + (half + window.rowsAt));
    }

    [[nodiscard]] DVMH_INLINE int rowOf(const Window& window, int thread) const {
        int row = 0;
        DVMH_UNROLL(16)
        for (int axis = 0; axis < depth; ++axis)
            row += (placeOfThread(tiling_.axes[axis], thread) + window.margin[axis]) * window.rowStride[axis];
        return row;
    }

    template <class Stream>
    DVMH_INLINE void prepare(Stream stream, StreamAddress address, const Word* words, const Column<depth>& column) {
        const Window& window = tiling_.windows[stream.number];
        Word stride = 0;
        DVMH_UNROLL(16)
        for (int axis = 0; axis < depth; ++axis) {
            const AxisArguments values = axisArguments(words, axis);
            address.origin += address.strides[axis] * values.first;
            address.strides[axis] *= values.step;
            if (tiling_.axes[axis].role == AxisRole::March)
                stride = address.strides[axis];
        }
        strides_[stream.number] = stride;

        threadBlock_.all([&](Lane<Kernel>& lane) {
            const int cell = (rowOf(window, lane.thread) * window.pitch) + window.early;
            lane.rows.first[stream.number] =
                threadBlock_.shared() + (window.cellsAt + (cell * int{sizeof(typename Stream::Type)}));
            lane.rows.changed[stream.number] = 0;
            for (int row = lane.thread; row < window.rows; row += tiling_.threads) {
                int local[depth];
                DVMH_UNROLL(16)
                for (int axis = 0; axis < depth; ++axis)
                    local[axis] = (row / window.rowStride[axis] % window.extent[axis]) - window.margin[axis];
                const Line<depth> line = column.lineAt(local);
                Word first = address.origin - ((line.lag + window.early) * stride);
                DVMH_UNROLL(16)
                for (int axis = 0; axis < depth; ++axis)
                    first += line.positions[axis] * address.strides[axis];
                rowsOf(window, 0)[row] = rowsOf(window, secondHalf(tiling_))[row] = {first, 0};
            }
        });
    }

    /// Neighbouring threads take cells that are neighbours in the array. A short batch repeats its last cell.
    template <class Stream, class Visit>
    DVMH_INLINE void forEachBatch(Stream stream, Word start, int half, const Visit& visit) {
        const Window& window = tiling_.windows[stream.number];
        const Word stride = strides_[stream.number];
        const auto copyOf = [&](StagedRow staged, int row, int time) {
            const int cell = (row * window.pitch) + time;
            return Copy{threadBlock_.shared() + (half + window.cellsAt + (cell * int{sizeof(typename Stream::Type)})),
                        staged.address + (start * stride) + (time * stride), (staged.changed & (u64{1} << time)) != 0};
        };
        const auto sweep = [&](int thread, int neighbours, int others, const auto& copyAt) {
            const int side = 1 << tiling_.copierShift;
            const int gap = (tiling_.threads - tiling_.firstCopier) >> tiling_.copierShift;
            DVMH_UNROLL(1)
            for (int neighbour = thread & (side - 1); neighbour < neighbours; neighbour += side) {
                DVMH_UNROLL(1)
                for (int other = thread >> tiling_.copierShift; other < others; other += batch * gap) {
                    Copy copies[batch];
                    DVMH_UNROLL(8)
                    for (int n = 0; n < batch; ++n)
                        copies[n] = copyAt(neighbour, other + (n * gap) < others ? other + (n * gap) : others - 1);
                    visit(copies);
                }
            }
        };
        threadBlock_.from(tiling_.firstCopier, [&](const Lane<Kernel>& lane) {
            const StagedRow* rows = rowsOf(window, half);
            const int copier = lane.thread - tiling_.firstCopier;
            if (tiling_.rowsAreContiguous)
                sweep(copier, window.length, window.rows,
                      [&](int time, int row) { return copyOf(rows[row], row, time); });
            else
                sweep(copier, window.rows, window.length,
                      [&](int row, int time) { return copyOf(rows[row], row, time); });
        });
    }

    ThreadBlock& threadBlock_;
    const Tiling& tiling_;
    Word strides_[mostStreams]; ///< Bytes from one step to the next.
};

template <class Kernel, bool Staged, class ThreadBlock>
class ColumnRun {
public:
    DVMH_INLINE ColumnRun(ThreadBlock& threadBlock, DeviceContext& context, const Word* words, const Tiling& tiling,
                          Word ticket)
        : threadBlock_(threadBlock), context_(context), words_(words), tiling_(tiling), ticket_(ticket),
          column_(tiling, ticket) {}

    DVMH_INLINE void run() {
        startReductions();
        if (column_.exists) {
            placeLines();
            awaitEnd(column_.earlierPhase);
            runChunks();
            awaitNeighbours(endOfTime);
        }
        endReductions();
        threadBlock_.sync();
        publish(endOfTime);
    }

private:
    using Partial = typename Kernel::Partial;
    static constexpr int depth = Kernel::depth;

    [[nodiscard]] DVMH_INLINE Word* progressOf(Word ticket) const {
        return reinterpret_cast<Word*>(deviceAddress(tiling_.progress)) + 1 + ticket;
    }

    [[nodiscard]] DVMH_INLINE Partial* partials() const {
        return reinterpret_cast<Partial*>(deviceAddress(context_.launch.partials));
    }

    [[nodiscard]] DVMH_INLINE Word workerOf(const Lane<Kernel>& lane) const {
        return (ticket_ % tiling_.slots * tiling_.lines) + lane.thread;
    }

    DVMH_INLINE void awaitEnd(Word ticket) {
        if (ticket < 0)
            return;
        threadBlock_.each(
            1, [&](const Lane<Kernel>& /*lane*/) { ThreadBlock::await(progressOf(ticket), endOfTime, false); });
        threadBlock_.sync();
    }

    [[nodiscard]] DVMH_INLINE int firstCopier() const { return Staged ? tiling_.firstCopier : 0; }
    DVMH_INLINE void syncCopiers() { threadBlock_.syncFrom(firstCopier(), tiling_.threads); }

    /// Only the first two copiers wait.
    DVMH_INLINE void awaitNeighbours(Word time) {
        threadBlock_.from(firstCopier(), [&](Lane<Kernel>& lane) {
            const int copier = lane.thread - firstCopier();
            const Word ticket = copier == 0 ? column_.neighbours[0] : column_.neighbours[1];
            if (copier < 2 && ticket != noTicket && lane.seen < time)
                lane.seen = ThreadBlock::await(progressOf(ticket), time, Staged);
        });
    }

    /// The last thread publishes, so that the first copiers can already wait for the next chunk.
    DVMH_INLINE void publish(Word time) {
        if (tiling_.progress != 0)
            threadBlock_.last([&] { ThreadBlock::publish(progressOf(ticket_), time); });
    }

    /// Columns pass their slices on in a fixed order, so that real sums come out the same each time.
    DVMH_INLINE void startReductions() {
        if constexpr (Kernel::reducesArrays) {
            awaitEnd(ticket_ - tiling_.slots);
            threadBlock_.each(tiling_.lines, [&](Lane<Kernel>& lane) {
                if (ticket_ < tiling_.slots)
                    lane.partial.start(words_, workerOf(lane));
                else
                    lane.partial = partials()[workerOf(lane)];
            });
        } else {
            threadBlock_.all([&](Lane<Kernel>& lane) { lane.partial.start(words_, noWorker); });
        }
    }

    DVMH_INLINE void endReductions() {
        if constexpr (Kernel::reducesArrays)
            threadBlock_.each(tiling_.lines,
                              [&](const Lane<Kernel>& lane) { partials()[workerOf(lane)] = lane.partial; });
        else if constexpr (Kernel::reduces)
            threadBlock_.mergeLanes(partials()[ticket_]);
    }

    DVMH_INLINE void placeLines() {
        threadBlock_.all([&](Lane<Kernel>& lane) {
            int local[depth];
            DVMH_UNROLL(16)
            for (int axis = 0; axis < depth; ++axis)
                local[axis] = placeOfThread(tiling_.axes[axis], lane.thread);
            lane.line = column_.lineAt(local);
            lane.seen = 0;
            lane.hasLine = lane.thread < tiling_.lines;
            DVMH_UNROLL(16)
            for (int axis = 0; axis < depth; ++axis)
                lane.hasLine &= static_cast<u64>(lane.line.positions[axis]) < static_cast<u64>(axisCount(words_, axis));
        });
    }

    /// Chunks begin at the same times in all columns. Copiers that have no lines work one chunk ahead.
    DVMH_INLINE void runChunks() {
        WindowStaging<Kernel, ThreadBlock> stage(threadBlock_, tiling_);
        if constexpr (Staged) {
            stage.prepare(context_, words_, column_);
            threadBlock_.sync();
        }
        const Word first = -(column_.delay % tiling_.chunk);
        const int lead = firstCopier() > 0 ? tiling_.chunk : 0;
        int half = secondHalf(tiling_);
        for (Word start = first - lead;; start += tiling_.chunk) {
            const int otherHalf = secondHalf(tiling_) - half;
            if (firstCopier() == 0 || threadBlock_.runsAnyOf(firstCopier(), tiling_.threads)) {
                if (start > first)
                    endChunk(stage, start - tiling_.chunk, otherHalf);
                if (start + lead < tiling_.duration)
                    beginChunk(stage, start + lead, otherHalf);
            }
            if (start >= tiling_.duration)
                break;
            if (start >= first) {
                runSteps(start);
                if constexpr (Staged)
                    stage.handOver(half, otherHalf);
            }
            threadBlock_.sync();
            if constexpr (Staged)
                if (lead > 0 && start >= first) {
                    stage.carryOver(half, otherHalf);
                    threadBlock_.sync();
                }
            half = otherHalf;
        }
    }

    DVMH_INLINE void beginChunk(WindowStaging<Kernel, ThreadBlock>& stage, Word start, int half) {
        awaitNeighbours(column_.delay + start + tiling_.chunk);
        syncCopiers();
        if constexpr (Staged) {
            stage.load(start, half);
            if (firstCopier() == 0)
                threadBlock_.sync();
        }
    }

    DVMH_INLINE void endChunk(WindowStaging<Kernel, ThreadBlock>& stage, Word start, int half) {
        if constexpr (Staged) {
            stage.save(start, half);
            if (tiling_.progress != 0)
                syncCopiers();
        }
        publish(column_.delay + start + tiling_.chunk);
    }

    [[nodiscard]] DVMH_INLINE int withinChunk(Word step) const {
        const Word capped = step < tiling_.chunk ? step : tiling_.chunk;
        return capped < 0 ? 0 : static_cast<int>(capped);
    }

    DVMH_INLINE void runSteps(Word start) {
        const int threads = tiling_.lines > 32 ? tiling_.lines : 32;
        if (!threadBlock_.runsAnyOf(0, threads))
            return;
        threadBlock_.all([&](Lane<Kernel>& lane) {
            lane.firstStep = withinChunk(lane.line.lag - start);
            lane.endStep = lane.hasLine ? withinChunk(lane.line.lag + tiling_.lineLength - start) : 0;
        });
        const int end = withinChunk(tiling_.duration - start);
        DVMH_UNROLL(unrolledSteps)
        for (int step = withinChunk(-start); step < end; ++step) {
            threadBlock_.each(tiling_.lines, [&](Lane<Kernel>& lane) {
                if (step >= lane.firstStep && step < lane.endStep)
                    iterate(lane, start + step - lane.line.lag, step);
            });
            if (tiling_.inStep)
                threadBlock_.syncFirst(threads);
        }
    }

    DVMH_INLINE void iterate(Lane<Kernel>& lane, Word position, int step) {
        Word positions[depth];
        DVMH_UNROLL(16)
        for (int axis = 0; axis < depth; ++axis)
            positions[axis] = tiling_.axes[axis].role == AxisRole::March ? position : lane.line.positions[axis];
        const Word number = serialNumber<depth>(words_, positions);
        Cells cells{tiling_.windows, &lane.rows, step};
        if constexpr (Staged)
            Kernel::template iterate<true>(context_, words_, lane.partial, positions, number, &cells);
        else
            Kernel::iterate(context_, words_, lane.partial, positions, number);
    }

    ThreadBlock& threadBlock_;
    DeviceContext& context_;
    const Word* words_;
    const Tiling& tiling_;
    Word ticket_;
    Column<depth> column_;
};

} // namespace dvmh

#ifdef __CUDACC_RTC__
#include "dvmh_kernel_wavefront_cuda.h"
#else
#include "dvmh_kernel_wavefront_host.h"
#endif
