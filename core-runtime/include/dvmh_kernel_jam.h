// Runs a kernel's jammed form (unroll-and-jam), in the same way on a GPU and on the host.
//
// A thread block takes a *tile* of iterations. Its *columns* follow the loop that is fastest in memory, and its *rows*
// the next. Each thread has several iterations, its *points*, and runs every *pass* of an inner loop for all of them
// before the next pass, so that they share their loads. Each iteration keeps the order of its own operations.
//
// A load that a whole row or column shares may be *staged*: the block copies its elements to shared memory, for a
// batch of passes at a time, while it works on the batch before.
//
// A `Plan` gives the sizes: `threadColumns` by `threadRows` threads, with `columns` by `rows` points each, of which
// `adjacent` columns lie side by side; the `mostPasses` of a batch; and how many passes to `unroll`.
#pragma once

#include "dvmh_kernel.h"

namespace dvmh {

/// A position on one axis, as a distance from the tile's corner.
struct PositionInTile {
    Word corner;
    int offset;
};

/// Adds in the index's own type, so that a compiler sees which subscripts of neighbouring points are equal.
template <class T>
DVMH_INLINE T indexValue(const Word* words, int axis, PositionInTile position) {
    const T distance = static_cast<T>(position.offset * static_cast<int>(axisArguments(words, axis).step));
    return static_cast<T>(indexValue<T>(words, axis, position.corner) + distance);
}

template <class Kernel>
struct PlaceInTile {
    static constexpr int depth = Kernel::depth;

    const Word* corner;
    int column;
    int row;

    DVMH_INLINE PositionInTile operator[](int axis) const {
        if (axis == Kernel::axisAt(depth - 1))
            return {corner[axis], column};
        return {corner[axis], axis == Kernel::axisAt(depth - 2) ? row : 0};
    }

    /// The iteration's serial number.
    [[nodiscard]] DVMH_INLINE Word number(const Word* words) const {
        Word positions[depth];
        for (int axis = 0; axis < depth; ++axis)
            positions[axis] = corner[axis] + (*this)[axis].offset;
        return serialNumber<depth>(words, positions);
    }
};

/// The iterations of a tile that read the same element in a pass.
enum class SharedBy : char { Tile, Row, Column };

/// `address(place, index)` finds an element. `AlongPasses` says that those of successive passes lie closest together.
template <int Number, class Element, SharedBy Sharers, bool AlongPasses, class Locate>
struct StagedLoad {
    using Type = Element;
    static constexpr int number = Number;
    static constexpr SharedBy sharers = Sharers;
    static constexpr bool alongPasses = AlongPasses;

    Locate address;
};

template <int Number, class Element, SharedBy Sharers, bool AlongPasses, class Locate>
DVMH_INLINE StagedLoad<Number, Element, Sharers, AlongPasses, Locate> stagedLoad(const Locate& address) {
    return {address};
}

/// The elements of a staged load in one pass.
template <class Load>
struct StagedElements {
    const typename Load::Type* first;

    template <class Place>
    DVMH_INLINE const typename Load::Type& operator[](const Place& place) const {
        if constexpr (Load::sharers == SharedBy::Tile)
            return *first;
        else
            return first[Load::sharers == SharedBy::Row ? place.row : place.column];
    }
};

/// An array that a thread block shares; one for each set of template arguments.
template <class T, int Count, int Number>
DVMH_INLINE T* sharedArray() {
#ifdef __CUDACC_RTC__
    __shared__ __align__(16) Blob<sizeof(T) * Count, 16> memory;
#else
    static thread_local Blob<sizeof(T) * Count, 16> memory;
#endif
    return reinterpret_cast<T*>(&memory);
}

/// Waits for the thread block, and returns whether the condition holds in any of its threads.
DVMH_INLINE bool anyInBlock(bool condition) {
#ifdef __CUDACC_RTC__
    return __syncthreads_or(condition) != 0;
#else
    return condition;
#endif
}

DVMH_INLINE void synchronizeBlock() {
#ifdef __CUDACC_RTC__
    __syncthreads();
#endif
}

/// One thread's part of a tile. If `Whole`, the tile lies within the loop's bounds.
template <class Kernel, class Plan, bool Whole>
class JammedTile {
public:
    using Point = typename Kernel::Jam::Point;
    using Place = PlaceInTile<Kernel>;

    static constexpr int width = Plan::threadColumns * Plan::columns;
    static constexpr int height = Plan::threadRows * Plan::rows;

    /// The loop's bounds leave room for that many columns and rows.
    DVMH_INLINE JammedTile(const Word* corner, int columns, int rows, int thread)
        : corner_(corner), columns_(columns), rows_(rows), thread_(thread) {}

    [[nodiscard]] DVMH_INLINE Place corner() const { return {corner_, 0, 0}; }

    /// Has `work(point, place)` done for each iteration.
    template <class Work>
    DVMH_INLINE void all(const Work& work) {
        forEachPoint([&](int point, const Place& place) {
            if (Whole || (place.column < columns_ && place.row < rows_))
                work(points_[point], place);
        });
    }

    /// The same for the iterations that `narrow` has left.
    template <class Work>
    DVMH_INLINE void each(const Work& work) {
        if constexpr (Kernel::Jam::narrows)
            forEachPoint([&](int point, const Place& place) {
                if ((active_ >> point & 1) != 0)
                    work(points_[point], place);
            });
        else
            all(work);
    }

    /// The same for work that is harmless for a point that is no iteration. It needs no branches.
    template <class Work>
    DVMH_INLINE void eachUnchecked(const Work& work) {
        forEachPoint([&](int point, const Place& place) { work(points_[point], place); });
    }

    /// Leaves the iterations for which `test(point, place)` holds, and returns whether the tile has any.
    template <class Test>
    DVMH_INLINE bool narrow(const Test& test) {
        for (int line = thread_; line < width + height; line += threads)
            usedLines()[line] = false;
        synchronizeBlock();
        all([&](Point& point, const Place& place) {
            if (!test(point, place))
                return;
            active_ |= u64{1} << (&point - points_);
            usedLines()[place.column] = usedLines()[width + place.row] = true;
        });
        return anyInBlock(active_ != 0);
    }

    /// Calls `pass(index)` for each value of the range.
    template <int Unroll, class T, class Pass>
    static DVMH_INLINE void loop(IndexRange<T> range, const Pass& pass) {
        [[maybe_unused]] constexpr int unroll = Unroll > 0 ? Unroll : Plan::unroll;
        T index = range.first;
        DVMH_UNROLL(unroll)
        for (Word rest = range.count; rest > 0; --rest) {
            pass(index);
            index = static_cast<T>(index + static_cast<T>(range.step));
        }
    }

    /// The same with `pass(index, elements...)`, which gets the StagedElements of each load.
    template <class T, class Pass, class... Loads>
    DVMH_INLINE void stagedLoop(IndexRange<T> range, const Pass& pass, const Loads&... loads) {
        constexpr int batch = passesInBatch((0 + ... + (pitchOf<Loads>() * int{sizeof(typename Loads::Type)})));
        const auto passesFrom = [&](Word first) {
            return range.count - first < batch ? static_cast<int>(range.count - first) : batch;
        };
        int half = 0;
        (fetch<batch>(loads, half, range.first, range.step, passesFrom(0)), ...);
        for (Word first = 0; first < range.count; first += batch, half ^= 1) {
            awaitFetches();
            synchronizeBlock();
            (fetch<batch>(loads, half ^ 1, range.at(first + batch), range.step, passesFrom(first + batch)), ...);
            const int passes = passesFrom(first);
            const auto run = [&](int number) {
                pass(advanced(range.at(first), range.step, number),
                     StagedElements<Loads>{cellsOf<batch, Loads>(half) + (number * pitchOf<Loads>())}...);
            };
            if (passes == batch) {
                DVMH_UNROLL(Plan::unroll)
                for (int number = 0; number < batch; ++number)
                    run(number);
            } else {
                DVMH_UNROLL(1)
                for (int number = 0; number < passes; ++number)
                    run(number);
            }
        }
        synchronizeBlock();
    }

private:
    static constexpr int threads = Plan::threadColumns * Plan::threadRows;

    template <class Visit>
    DVMH_INLINE void forEachPoint(const Visit& visit) const {
        constexpr int run = Plan::adjacent;
        const int firstColumn = thread_ % Plan::threadColumns * run;
        const int firstRow = thread_ / Plan::threadColumns * Plan::rows;
        DVMH_UNROLL(64)
        for (int point = 0; point < Plan::columns * Plan::rows; ++point) {
            const int own = point % Plan::columns;
            const int column = firstColumn + (own / run * run * Plan::threadColumns) + (own % run);
            visit(point, Place{corner_, column, firstRow + (point / Plan::columns)});
        }
    }

    template <class T>
    static DVMH_INLINE T advanced(T index, Word step, int passes) {
        return static_cast<T>(index + static_cast<T>(passes * static_cast<int>(step)));
    }

    /// For each column and then each row, whether `narrow` has left an iteration in it.
    static DVMH_INLINE bool* usedLines() { return sharedArray<bool, width + height, -1>(); }

    template <class Load>
    static constexpr int elementsInPass() {
        if (Load::sharers == SharedBy::Tile)
            return 1;
        return Load::sharers == SharedBy::Row ? height : width;
    }

    /// Padding spreads the copies of successive passes over the banks of shared memory.
    template <class Load>
    static constexpr int pitchOf() {
        const bool padded = Load::alongPasses && Load::sharers != SharedBy::Tile;
        return elementsInPass<Load>() + (padded ? 16 / int{sizeof(typename Load::Type)} : 0);
    }

    static constexpr int passesInBatch(int bytesInPass) {
        int passes = Plan::mostPasses;
        while (passes > 1 && 2 * passes * bytesInPass * Kernel::Jam::stagedLoops > mostStagedBytes)
            passes /= 2;
        return passes;
    }

    template <int Batch, class Load>
    static DVMH_INLINE typename Load::Type* cellsOf(int half) {
        constexpr int cells = Batch * pitchOf<Load>();
        return sharedArray<typename Load::Type, 2 * cells, Load::number>() + (half * cells);
    }

    /// Whether an iteration reads the load's elements for this row or column. If not, they may not exist.
    template <class Load>
    [[nodiscard]] DVMH_INLINE bool isUsed(int line) const {
        if constexpr (Load::sharers == SharedBy::Tile)
            return true;
        else if constexpr (Kernel::Jam::narrows)
            return usedLines()[Load::sharers == SharedBy::Row ? width + line : line];
        else
            return Whole || line < (Load::sharers == SharedBy::Row ? rows_ : columns_);
    }

    /// Starts to copy the elements of a batch. Neighbouring threads take neighbours in memory.
    template <int Batch, class Load, class T>
    DVMH_INLINE void fetch(const Load& load, int half, T first, Word step, int passes) const {
        constexpr unsigned lines = elementsInPass<Load>();
        constexpr unsigned elements = Batch * lines;
        constexpr unsigned fastest = Load::alongPasses ? Batch : lines;
        const auto thread = static_cast<unsigned>(thread_);
        DVMH_UNROLL(32)
        for (unsigned start = 0; start < elements; start += threads) {
            // All sizes are powers of two, so these sums carry nothing, and `start` only adds constants.
            const auto minor = static_cast<int>((start % fastest) + (thread % fastest));
            const auto major = static_cast<int>((start / fastest) + (thread / fastest));
            const int pass = Load::alongPasses ? minor : major;
            const int line = Load::alongPasses ? major : minor;
            if ((elements >= threads || thread < elements) && pass < passes && isUsed<Load>(line)) {
                const Place place = Load::sharers == SharedBy::Row ? Place{corner_, 0, line} : Place{corner_, line, 0};
                typename Load::Type* cell = cellsOf<Batch, Load>(half) + (pass * pitchOf<Load>()) + line;
                fetchToShared<typename Load::Type>(reinterpret_cast<Address>(cell),
                                                   load.address(place, advanced(first, step, pass)), true);
            }
        }
    }

    static constexpr int mostStagedBytes = 40 << 10;

    const Word* corner_;
    int columns_;
    int rows_;
    int thread_;
    u64 active_ = 0; ///< One bit for each point.
    Point points_[Plan::columns * Plan::rows] = {};
};

/// The number of tiles along the axis of that rank.
template <class Kernel, class Plan>
DVMH_INLINE Word tilesAlong(const Word* words, int rank) {
    const Word count = axisCount(words, Kernel::axisAt(rank));
    if (rank < Kernel::depth - 2)
        return count;
    const int side = rank == Kernel::depth - 1 ? Plan::threadColumns * Plan::columns : Plan::threadRows * Plan::rows;
    return (count + side - 1) / side;
}

/// Runs a thread's part of the tile with that number. Tiles are numbered in the order of memory.
template <class Kernel, class Plan>
DVMH_INLINE void runTile(DeviceContext& context, const Word* words, typename Kernel::Partial& partial, u32 number,
                         int thread) {
    constexpr int depth = Kernel::depth;
    using EdgeTile = JammedTile<Kernel, Plan, false>;
    constexpr int width = EdgeTile::width;
    constexpr int height = EdgeTile::height;
    Word corner[depth];
    int room[2] = {1, 1};
    DVMH_UNROLL(16)
    for (int rank = depth - 1; rank >= 0; --rank) {
        const auto tiles = static_cast<u32>(tilesAlong<Kernel, Plan>(words, rank));
        Word& position = corner[Kernel::axisAt(rank)];
        position = rank > 0 ? number % tiles : number;
        number /= tiles;
        if (rank < depth - 2)
            continue;
        const int side = rank == depth - 1 ? width : height;
        position *= side;
        const Word rest = axisCount(words, Kernel::axisAt(rank)) - position;
        room[depth - 1 - rank] = rest < side ? static_cast<int>(rest) : side;
    }
    // On the host, a second form would only take time to compile.
    if constexpr (Plan::threadColumns > 1 && !Kernel::Jam::narrows)
        if (room[0] == width && room[1] == height) {
            JammedTile<Kernel, Plan, true> tile(corner, width, height, thread);
            Kernel::Jam::run(context, words, partial, tile);
            return;
        }
    EdgeTile tile(corner, room[0], room[1], thread);
    Kernel::Jam::run(context, words, partial, tile);
}

#ifdef __CUDACC_RTC__

/// The grid has a thread block for each tile.
template <class Plan, class Kernel>
DVMH_INLINE void runJammed(const Arguments<Kernel>& arguments) {
    using Partial = typename Kernel::Partial;
    constexpr int threads = Plan::threadColumns * Plan::threadRows;
    DeviceContext context{arguments.launch};
    Partial partial;
    partial.start(arguments.words, noWorker);
    runTile<Kernel, Plan>(context, arguments.words, partial, blockIdx.x, static_cast<int>(threadIdx.x % threads));
    if constexpr (Kernel::reduces) {
        mergeBlock(partial, threadIdx.x, threads);
        if (threadIdx.x == 0)
            reinterpret_cast<Partial*>(deviceAddress(context.launch.partials))[blockIdx.x] = partial;
    }
}

#else

template <class Kernel>
struct EmulatedJamPlan {
    static constexpr int threadColumns = 1, threadRows = 1, columns = 4, rows = Kernel::depth > 1 ? 4 : 1;
    static constexpr int adjacent = 2, mostPasses = 16, unroll = 1;
};

/// Runs a worker's range of tiles, backwards; or the plain form, if that is what a GPU would run.
template <class Kernel>
void emulateJammed(const Launch* launch, Word worker, void* checker) {
    using Plan = EmulatedJamPlan<Kernel>;
    if (launch->jammed == 0) {
        emulate<Kernel>(launch, worker, checker);
        return;
    }
    DeviceContext context{*launch};
    const Word* words = wordsOf(launch);
    Word tiles = 1;
    for (int rank = 0; rank < Kernel::depth; ++rank)
        tiles *= tilesAlong<Kernel, Plan>(words, rank);
    typename Kernel::Partial partial;
    partial.start(words, worker);
    for (Word tile = tiles * (worker + 1) / launch->workers; tile-- > tiles * worker / launch->workers;)
        runTile<Kernel, Plan>(context, words, partial, static_cast<u32>(tile), 0);
    partialsOf<Kernel>(launch)[worker] = partial;
}

#endif

} // namespace dvmh
