#include "core-runtime/execution/kernels/tiling_plan.h"

#include "core-runtime/devices/cuda/geometry.h"

#include <bit>
#include <ranges>
#include <type_traits>

namespace dvm {
namespace {

using dvmh::AxisRole;
using dvmh::TiledAxis;

constexpr int warp = cuda::warp;
/// This many lines fill a GPU. With fewer it mostly waits, for memory and for other columns.
constexpr Index manyLines = Index{1} << 16;
constexpr int shortWindow = 16;
constexpr int unstagedChunk = 16;
constexpr int endlessChunk = 1 << 20;

int powerOfTwoDown(Index value) {
    return static_cast<int>(
        std::bit_floor(static_cast<unsigned>(std::clamp<Index>(value, 1, dvmh::mostColumnThreads))));
}

bool spansWavefront(const TiledAxis& axis) {
    return axis.role == AxisRole::Outer || axis.role == AxisRole::Inner;
}

/// The size of a column's window, before shared memory limits it.
struct WindowSize {
    int lines;
    int window;
    bool overlaps = false; ///< Copying should overlap the steps.
};

class Planner {
public:
    explicit Planner(const TilingRequest& request)
        : request_(request), depth_(static_cast<int>(request.counts.size())) {}

    dvmh::Tiling plan() {
        assignRoles();
        const auto [lines, window, overlaps] = preferredSize();
        wantsOverlap_ = overlaps;
        const Index hint = hintFor(march_);
        if (!stage(lines, hint > 0 ? static_cast<int>(std::min<Index>(hint, dvmh::longestWindow)) : window)) {
            bundle(lines);
            tiling_.threads = std::max(tiling_.lines, warp);
            tiling_.chunk = inner_ >= 0 ? unstagedChunk : endlessChunk;
            tiling_.sharedBytes = 0;
        }
        countColumns();
        return tiling_;
    }

private:
    /// Lines run along the dependence-carrying axis that is fastest in memory. With diagonal dependences they run along
    /// the innermost such axis, the only one that keeps them straight.
    void assignRoles() {
        std::vector<int> carriers = request_.dependences.carriers();
        for (int axis = 0; axis < depth_; ++axis)
            tiling_.axes[axis].role = request_.dependences.axes[axis].carries ? AxisRole::Phase : AxisRole::Free;
        carriers.erase(carriers.begin(), carriers.end() - std::min<Index>(std::ssize(carriers), 3));
        const auto skewOf = [&](int axis) { return axis != carriers[0] ? request_.dependences.axes[axis].skew : 0; };
        march_ = carriers.back();
        if (std::ranges::none_of(carriers, skewOf))
            march_ = *std::ranges::find_first_of(std::views::reverse(request_.order), carriers);
        tiling_.pace = skewOf(march_) + 1;
        tiling_.skew = carriers.size() == 3 ? skewOf(carriers[1]) : 0;
        tiling_.lineLength = request_.counts[march_];
        tiling_.rowsAreContiguous = march_ == request_.order.back();
        tiling_.axes[march_].role = AxisRole::March;

        std::erase(carriers, march_);
        if (!carriers.empty())
            tiling_.axes[inner_ = carriers.back()].role = AxisRole::Inner;
        if (carriers.size() == 2)
            tiling_.axes[outer_ = carriers.front()].role = AxisRole::Outer;
    }

    /// Long windows make waiting rare; short ones let a GPU hold more columns. Where each line is a row of its own, few
    /// lines keep the ends of their windows in the cache until the next chunk.
    [[nodiscard]] WindowSize preferredSize() const {
        Index allLines = 1;
        for (int axis = 0; axis < depth_; ++axis)
            allLines *= axis != march_ && tiling_.axes[axis].role != AxisRole::Phase ? request_.counts[axis] : 1;
        if (allLines < manyLines)
            return {inner_ >= 0 ? 2 * warp : warp, dvmh::longestWindow, true};
        if (inner_ < 0 && tiling_.rowsAreContiguous && !request_.streams.empty())
            return {2 * warp, 2 * shortWindow};
        return {dvmh::mostColumnThreads, shortWindow};
    }

    /// The size that the program asks for along the axis, or zero. A size of one was left out, and asks for nothing.
    [[nodiscard]] Index hintFor(int axis) const {
        const std::size_t place = depth_ - 1 - axis;
        return place < request_.blockHint.size() && request_.blockHint[place] > 1 ? request_.blockHint[place] : 0;
    }

    [[nodiscard]] int sideOf(int axis) const { return axis >= 0 ? tiling_.axes[axis].side : 1; }

    bool widen(int axis, int mostLines) {
        if (axis < 0 || tiling_.lines >= mostLines)
            return false;
        TiledAxis& tiled = tiling_.axes[axis];
        const Index hint = hintFor(axis);
        if (tiled.role == AxisRole::March || tiled.role == AxisRole::Phase || tiled.side >= request_.counts[axis] ||
            (hint > 0 && 2 * Index{tiled.side} > hint))
            return false;
        tiled.side *= 2;
        tiling_.lines *= 2;
        return true;
    }

    /// Chooses a column's lines: first a warp's worth of neighbours in memory, then a square of the wavefront, which
    /// has the least margin.
    void bundle(int lines) {
        const int limit = request_.slices > 0 ? powerOfTwoDown(request_.slices) : dvmh::mostColumnThreads;
        tiling_.lines = 1;
        for (TiledAxis& axis : tiling_.axes)
            axis.side = 1;
        const auto fill = [&](int axis, int most) {
            while (widen(axis, std::min(most, limit))) {
            }
        };
        const auto fastestFirst = std::views::reverse(request_.order);
        for (const int axis : fastestFirst)
            if (hintFor(axis) > 0)
                fill(axis, mostHintedLines_);
        if (tiling_.axes[fastestFirst[0]].role == AxisRole::Free)
            fill(fastestFirst[0], std::min(lines, warp));
        for (bool grown = true; grown;) {
            grown = widen(inner_, std::min(lines, limit));
            grown |= widen(outer_, std::min(lines, limit));
        }
        for (const int axis : fastestFirst)
            fill(axis, lines);

        int shift = 0;
        for (const int axis : fastestFirst) {
            tiling_.axes[axis].threadShift = shift;
            shift += std::countr_zero(static_cast<unsigned>(sideOf(axis)));
        }
        tiling_.inStep = sideOf(outer_) * sideOf(inner_) > 1;
        tiling_.duration = tiling_.lineLength + (tiling_.pace * (sideOf(outer_) + sideOf(inner_) - 2));
    }

    /// Turns an offset in iterations into one in a window's cells: in lines along each axis, but in time steps along
    /// the marching axis.
    [[nodiscard]] std::vector<Index> cellOffset(std::vector<Index> offset) const {
        if (outer_ >= 0)
            offset[inner_] += tiling_.skew * offset[outer_];
        for (int axis = 0; axis < depth_; ++axis)
            offset[march_] += spansWavefront(tiling_.axes[axis]) ? tiling_.pace * offset[axis] : 0;
        return offset;
    }

    [[nodiscard]] Box marginsOf(const TilingRequest::Stream& stream) const {
        Box margins(depth_, {0, 0});
        for (const std::vector<Index>& offset : stream.offsets) {
            const std::vector<Index> cell = cellOffset(offset);
            for (int axis = 0; axis < depth_; ++axis)
                margins[axis] = {std::min(margins[axis].first, cell[axis]), std::max(margins[axis].last, cell[axis])};
        }
        return margins;
    }

    /// Tries ever smaller windows, and returns whether one fits into shared memory.
    bool stage(int lines, int length) {
        Index spare = 0;
        for (const TilingRequest::Stream& stream : request_.streams) {
            const Box margins = marginsOf(stream);
            if (std::ranges::any_of(margins,
                                    [](const Interval& m) { return 2 * (m.last - m.first) > dvmh::longestWindow; }))
                return false;
            spare = std::max(spare, margins[march_].last - margins[march_].first);
        }
        const int shortest = std::max(static_cast<int>(std::bit_ceil(2 * static_cast<unsigned>(spare))), 2);
        for (length = std::max(length, shortest); !request_.streams.empty();) {
            bundle(lines);
            tiling_.chunk = static_cast<int>(std::min(length - spare, tiling_.duration));
            if (layOutWindows()) {
                // Threads that have no line still help to copy.
                tiling_.threads = std::clamp(4 * tiling_.lines, 2 * warp, dvmh::mostColumnThreads);
                tiling_.firstCopier = overlaps() ? std::max(tiling_.lines, warp) : 0;
                const int neighbours =
                    tiling_.rowsAreContiguous ? std::min(powerOfTwoDown(length), warp) : std::max(tiling_.lines, warp);
                tiling_.copierShift = std::countr_zero(static_cast<unsigned>(neighbours));
                return true;
            }
            if (length > std::max(shortest, shortWindow) && 2 * length > tiling_.lines)
                length = std::max(length / 2, shortest);
            else if (tiling_.lines > warp / 2)
                lines = mostHintedLines_ = tiling_.lines / 2;
            else
                break;
        }
        return false;
    }

    /// Overlapping needs threads that have no lines.
    [[nodiscard]] bool overlaps() const { return wantsOverlap_ && tiling_.lines < dvmh::mostColumnThreads; }

    bool layOutWindows() {
        const int halves = overlaps() ? 2 : 1;
        // Each warp's reductions and the ticket need room too.
        const Index room = dvmh::mostSharedBytes - (warp * request_.partialBytes) - 64;
        Index bytes = 0;
        dvmh::Window* window = tiling_.windows;
        for (const TilingRequest::Stream& stream : request_.streams) {
            shape(*window, stream);
            window->rowsAt = static_cast<int>(bytes);
            bytes += window->rows * Index{sizeof(dvmh::StagedRow)};
            window->cellsAt = static_cast<int>(bytes);
            bytes += roundUp(stream.elementBytes * window->rows * window->pitch, alignof(dvmh::StagedRow));
            if (halves * bytes > room)
                return false;
            ++window;
        }
        tiling_.sharedBytes = static_cast<int>(halves * bytes);
        return true;
    }

    void shape(dvmh::Window& window, const TilingRequest::Stream& stream) const {
        const Box margins = marginsOf(stream);
        window = {.begin = stream.memory.begin, .size = stream.memory.size(), .rows = 1};
        window.early = static_cast<int>(-margins[march_].first);
        window.length = window.early + tiling_.chunk + static_cast<int>(margins[march_].last);
        window.pitch = window.length | 1;
        for (const int axis : std::views::reverse(request_.order)) {
            const Interval margin = axis != march_ ? margins[axis] : Interval{0, 0};
            window.margin[axis] = static_cast<int>(-margin.first);
            window.extent[axis] = sideOf(axis) + static_cast<int>(margin.last - margin.first);
            window.rowStride[axis] = window.rows;
            window.rows *= window.extent[axis];
        }
        int* bytes = window.offsets;
        for (const std::vector<Index>& offset : stream.offsets) {
            const std::vector<Index> cell = cellOffset(offset);
            Index cells = 0;
            for (int axis = 0; axis < depth_; ++axis)
                cells += cell[axis] * (axis != march_ ? Index{window.rowStride[axis]} * window.pitch : 1);
            *bytes++ = static_cast<int>(cells * stream.elementBytes);
        }
    }

    void countColumns() {
        Index phases = 1;
        tiling_.groups = 1;
        for (int axis = 0; axis < depth_; ++axis) {
            TiledAxis& tiled = tiling_.axes[axis];
            const Index slant = axis == inner_ ? tiling_.skew * (sideOf(outer_) - 1) : 0;
            tiled.tiles = divideUp(request_.counts[axis] + slant, tiled.side);
            phases *= tiled.role == AxisRole::Phase ? tiled.tiles : 1;
            tiling_.groups *= tiled.role == AxisRole::Free ? tiled.tiles : 1;
        }
        tiling_.rows = outer_ >= 0 ? tiling_.axes[outer_].tiles : 1;
        tiling_.width = inner_ >= 0 ? tiling_.axes[inner_].tiles : 1;
        tiling_.lead = std::min(divideUp(tiling_.skew * sideOf(outer_), sideOf(inner_)), tiling_.width - 1);
        tiling_.fronts = tiling_.width + ((tiling_.lead + 1) * (tiling_.rows - 1));
        tiling_.ticketsPerFront = std::min(tiling_.rows, divideUp(tiling_.width, tiling_.lead + 1));
        tiling_.tickets = phases * tiling_.fronts * tiling_.ticketsPerFront * tiling_.groups;
        tiling_.slots = std::min(request_.slices / tiling_.lines, tiling_.tickets);
    }

    const TilingRequest& request_;
    int depth_;
    int march_ = -1;
    int outer_ = -1;
    int inner_ = -1;
    bool wantsOverlap_ = false;
    int mostHintedLines_ = dvmh::mostColumnThreads;
    dvmh::Tiling tiling_{};
};

} // namespace

dvmh::Tiling planTiling(const TilingRequest& request) {
    return Planner(request).plan();
}

std::vector<std::size_t> wordsOfColumnShape(std::size_t axes, std::size_t streams) {
    using dvmh::Tiling;
    static_assert(std::has_unique_object_representations_v<Tiling>, "equal plans must have equal words");
    std::vector<std::size_t> numbers;
    const auto add = [&](std::size_t start, std::size_t begin, std::size_t end) {
        for (std::size_t offset = begin; offset < end; offset += sizeof(dvmh::Word))
            numbers.push_back((start + offset) / sizeof(dvmh::Word));
    };
    add(0, offsetof(Tiling, skew), offsetof(Tiling, slots));
    add(0, offsetof(Tiling, chunk), offsetof(Tiling, axes));
    for (std::size_t axis = 0; axis < axes; ++axis)
        add(offsetof(Tiling, axes) + (axis * sizeof(TiledAxis)), 0, offsetof(TiledAxis, tiles));
    for (std::size_t stream = 0; stream < streams; ++stream)
        add(offsetof(Tiling, windows) + (stream * sizeof(dvmh::Window)), offsetof(dvmh::Window, rowsAt),
            sizeof(dvmh::Window));
    return numbers;
}

bool needsProgress(const dvmh::Tiling& tiling) {
    return tiling.tickets > tiling.groups || (tiling.slots > 0 && tiling.slots < tiling.tickets);
}

} // namespace dvm
